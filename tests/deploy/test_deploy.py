"""All of deploy/ that can be tried with no container engine. Every listener is moved to loopback."""

import json
import math
import re
import shutil
import subprocess
import sys
import urllib.parse
import urllib.request
from contextlib import ExitStack, contextmanager, suppress

import pytest
import yaml

from tests.service.server import Server
from tests.support import CARDHALL, ENV, ROOT, cardhall, free_address, need, wait_for

DEPLOY = ROOT / "deploy"
DOCKERFILE = (DEPLOY / "Dockerfile").read_text().replace("\\\n", " ")
IMAGE_ENV = dict(re.findall(r"(CARDHALL_\w+)=(\S+)", DOCKERFILE))


def output(*words, **how):
    done = subprocess.run(words, capture_output=True, text=True, **how)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@contextmanager
def started(*words, **how):
    process = subprocess.Popen(words, **how)
    try:
        yield process
    finally:
        process.terminate()
        process.wait(60)


def instruction(pattern):
    [rest] = re.findall(f"^{pattern} (.*)", DOCKERFILE, re.MULTILINE)
    return rest


def port_of(address):
    return int(address.rpartition(":")[2])


def here(words, folder, metrics):
    """A league container's arguments, for this machine."""
    swaps = {"/league/": f"{DEPLOY}/", "/runs/": f"{folder}/", "0.0.0.0:9101": metrics}
    return [re.sub("|".join(swaps), lambda found: swaps[found[0]], word) for word in words]


@pytest.fixture(scope="module")
def compose():
    words = [need("docker-compose"), "-f", DEPLOY / "compose.yaml", "config", "--format", "json"]
    return json.loads(output(*words))["services"]


def test_the_images_commands_install_a_server_that_starts_and_is_healthy(tmp_path):
    context, prefix = tmp_path / "src", tmp_path / "opt"
    for name in re.findall("^!(.*)", (ROOT / ".dockerignore").read_text(), re.MULTILINE):
        (context / name).parent.mkdir(parents=True, exist_ok=True)
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, context / name)

    def moved(text):
        return text.replace("/opt/cardhall", str(prefix))

    install = f"{sys.executable} {moved(instruction('RUN python'))}"
    output("sh", "-c", install, cwd=context, env={**ENV, "PIP_COMPILE": "0"})
    shutil.copy(context / "deploy/healthcheck.py", moved(instruction("COPY deploy/healthcheck.py")))
    shutil.rmtree(context)

    env = {name: free_address() for name in [*IMAGE_ENV, "CARDHALL_HTTP"]} | {"PATH": f"{prefix}/bin"}
    check = json.loads(moved(instruction("HEALTHCHECK .* CMD")))

    def is_healthy():
        return subprocess.run(check, env=env, cwd=tmp_path, capture_output=True).returncode == 0

    start = json.loads(instruction("ENTRYPOINT")) + json.loads(instruction("CMD"))
    with started(*start, env=env, cwd=tmp_path) as server:
        wait_for(is_healthy)
    assert server.returncode == 0
    assert not is_healthy()
    assert int(instruction("USER")) > 0


def test_compose_mounts_what_exists_and_publishes_only_on_loopback(compose):
    mounts = [mount for service in compose.values() for mount in service.get("volumes", ())]
    sources = [mount["source"] for mount in mounts if mount["type"] == "bind"]
    assert [source for source in sources if not (ROOT / source).exists()] == []
    assert {port["host_ip"] for each in compose.values() for port in each.get("ports", ())} == {"127.0.0.1"}
    assert f"--engine=engine:{port_of(IMAGE_ENV['CARDHALL_LISTEN'])}" in compose["league"]["command"]


def test_the_kubernetes_objects_fit_together_and_their_commands_run(tmp_path):
    objects = [*yaml.safe_load_all(output(need("kubectl"), "kustomize", DEPLOY))]
    specs = {(each["kind"], each["metadata"]["name"]): each.get("spec") for each in objects}
    pod = specs["Deployment", "cardhall-engine"]["template"]
    [engine] = pod["spec"]["containers"]
    ports = {port["name"]: port["containerPort"] for port in engine["ports"]}
    assert [*ports.values()] == [*map(port_of, IMAGE_ENV.values())]
    assert {engine[f"{kind}Probe"]["grpc"]["port"] for kind in ("startup", "readiness", "liveness")} == {
        ports["grpc"]
    }
    for name in "cardhall-engine", "cardhall-engine-pods":
        assert specs["Service", name]["selector"] == pod["metadata"]["labels"]
        assert specs["Service", name]["ports"][0]["targetPort"] in ports
    known = cardhall(*engine["args"], "--help").stdout
    assert all(f"--{each['name'][9:].lower().replace('_', '-')} " in known for each in engine["env"])

    nightly = specs["CronJob", "cardhall-nightly"]["jobTemplate"]["spec"]["template"]["spec"]
    volumes = {volume["name"]: volume for volume in nightly["volumes"]}
    assert ("ConfigMap", volumes["league"]["configMap"]["name"]) in specs
    assert ("PersistentVolumeClaim", volumes["runs"]["persistentVolumeClaim"]["claimName"]) in specs
    words = here(nightly["containers"][0]["args"], tmp_path, free_address())
    assert "3 bots can play" in cardhall(*words, "--dry-run").stdout


def test_the_alerts_fire_when_they_should():
    output(need("promtool"), "check", "config", DEPLOY / "prometheus/prometheus.yml")
    output(need("promtool"), "test", "rules", ROOT / "tests/deploy/alerts_test.yml")


def has_data(prometheus, query):
    query = urllib.parse.urlencode({"query": query.replace("$__rate_interval", "1m")})
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with suppress(OSError), opener.open(f"http://{prometheus}/api/v1/query?{query}") as answer:
        return any(math.isfinite(float(each["value"][1])) for each in json.load(answer)["data"]["result"])
    return False


def test_every_query_of_the_dashboard_has_data_from_a_live_service_and_league(compose, tmp_path):
    panels = json.loads((DEPLOY / "grafana/dashboard.json").read_text())["panels"]
    queries = [target["expr"] for panel in panels for target in panel.get("targets", ())]
    alerts = (DEPLOY / "prometheus/alerts.yml").read_text()
    queries += {*re.findall(r"cardhall_\w+", alerts)}
    metrics, prometheus = free_address(), free_address()
    with ExitStack() as stack:
        env = compose["engine"]["environment"] | {"CARDHALL_HTTP": "127.0.0.1:0"}
        engine = stack.enter_context(Server("--metrics", "127.0.0.1:0", env=env))
        words = here(compose["league"]["command"], tmp_path, metrics)
        words = [word.replace("engine:50051", engine.address) for word in words]
        stack.enter_context(started(CARDHALL, *words, "--jobs=1"))

        settings = shutil.copytree(DEPLOY / "prometheus", tmp_path / "prometheus") / "prometheus.yml"
        config = yaml.safe_load(settings.read_text())
        targets = {f"engine:{port_of(IMAGE_ENV['CARDHALL_METRICS'])}": engine.addresses["metrics"]}
        targets["league:9101"] = metrics
        for scrape in config["scrape_configs"]:
            [group] = scrape["static_configs"]
            group["targets"] = [targets[target] for target in group["targets"]]
        config["global"]["scrape_interval"] = "1s"
        settings.write_text(yaml.safe_dump(config))
        flags = [f"--config.file={settings}", f"--web.listen-address={prometheus}"]
        stack.enter_context(started(need("prometheus"), *flags, f"--storage.tsdb.path={tmp_path}/data"))

        with suppress(AssertionError):
            wait_for(lambda: all(has_data(prometheus, query) for query in queries), 120)
        assert [query for query in queries if not has_data(prometheus, query)] == []
        assert not has_data(prometheus, "cardhall_no_such_metric")
