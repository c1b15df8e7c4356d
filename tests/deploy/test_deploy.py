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

from tests.server.server import Server
from tests.support import CARDHALL, ENV, ROOT, cardhall, copy_folder, free_address, need, wait_for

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


@pytest.mark.nightly
@pytest.mark.long
def test_the_images_commands_install_a_server_that_starts_and_is_healthy(tmp_path):
    context, prefix = tmp_path / "src", tmp_path / "opt"
    for name in re.findall("^!(.*)", (ROOT / ".dockerignore").read_text(), re.MULTILINE):
        (context / name).parent.mkdir(parents=True, exist_ok=True)
        (copy_folder if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, context / name)

    def moved(text):
        return text.replace("/opt/cardhall", str(prefix))

    install = f"{sys.executable} {moved(instruction('RUN python'))}"
    output("sh", "-c", install, cwd=context, env={**ENV, "PIP_COMPILE": "0"})
    shutil.copy(context / "deploy/healthcheck.py", moved(instruction("COPY deploy/healthcheck.py")))
    shutil.rmtree(context)
    output(prefix / "bin/python", "-c", "import psycopg")  # Its pods can share tables only in PostgreSQL.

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
    assert pod["metadata"]["annotations"]["prometheus.io/port"] == str(ports["metrics"])

    league_pod = specs["CronJob", "cardhall-nightly"]["jobTemplate"]["spec"]["template"]
    nightly, scraped = league_pod["spec"], league_pod["metadata"]["annotations"]["prometheus.io/port"]
    assert f"--metrics=0.0.0.0:{scraped}" in nightly["containers"][0]["args"]
    volumes = {volume["name"]: volume for volume in nightly["volumes"]}
    assert ("ConfigMap", volumes["league"]["configMap"]["name"]) in specs
    assert ("PersistentVolumeClaim", volumes["runs"]["persistentVolumeClaim"]["claimName"]) in specs
    words = here(nightly["containers"][0]["args"], tmp_path, free_address())
    cardhall(*words, "--dry-run")


def test_the_prometheus_settings_are_valid():
    output(need("promtool"), "check", "config", DEPLOY / "prometheus/prometheus.yml")


@pytest.mark.parametrize(
    "labels",
    [{"job": "cardhall-engine"}, {"job": "kubernetes-pods", "namespace": "games", "pod": "cardhall-x7"}],
    ids=["compose", "kubernetes"],
)
def test_the_alerts_fire_when_they_should_whatever_labels_the_scrape_adds(labels, tmp_path):
    cases = yaml.safe_load((ROOT / "tests/deploy/alerts_test.yml").read_text())
    added = ", ".join(f'{name}="{value}"' for name, value in labels.items())
    for case in cases["tests"]:
        for each in case["input_series"]:
            name, _, own = each["series"].partition("{")
            each["series"] = f"{name}{{{added}, {own or '}'}"
        for moment in case["alert_rule_test"]:
            if moment["alertname"] in ("CardhallLeagueStalled", "CardhallBotForfeiting"):
                for alert in moment.get("exp_alerts", ()):
                    alert["exp_labels"] |= labels  # These two say which league it is.
    cases["rule_files"] = [str(DEPLOY / "prometheus/alerts.yml")]
    (tmp_path / "cases.yml").write_text(yaml.safe_dump(cases))
    output(need("promtool"), "test", "rules", tmp_path / "cases.yml")


@contextmanager
def prometheus(config, folder):
    """Gives a function from a query to its finite values."""
    settings = shutil.copytree(DEPLOY / "prometheus", folder / "prometheus") / "prometheus.yml"
    settings.write_text(yaml.safe_dump(config | {"global": {"scrape_interval": "500ms"}}))
    address, opener = free_address(), urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def values(query):
        query = urllib.parse.urlencode({"query": query.replace("$__rate_interval", "1m")})
        with suppress(OSError), opener.open(f"http://{address}/api/v1/query?{query}") as answer:
            found = [float(each["value"][1]) for each in json.load(answer)["data"]["result"]]
            return [*filter(math.isfinite, found)]
        return []

    flags = [f"--config.file={settings}", f"--web.listen-address={address}"]
    with started(need("prometheus"), *flags, f"--storage.tsdb.path={folder}/data"):
        yield values


@pytest.mark.nightly
def test_the_dashboard_and_the_alerts_follow_live_servers_and_a_league(compose, tmp_path):
    panels = json.loads((DEPLOY / "grafana/dashboard.json").read_text())["panels"]
    queries = [target["expr"] for panel in panels for target in panel.get("targets", ())]
    [servers_up] = [panel["targets"][0]["expr"] for panel in panels if panel["title"] == "Servers up"]
    groups = yaml.safe_load((DEPLOY / "prometheus/alerts.yml").read_text())["groups"]
    alerts = {rule["alert"]: rule["expr"] for group in groups for rule in group["rules"]}
    queries += {*re.findall(r"cardhall_\w+", " ".join(alerts.values()))}
    metrics = free_address()
    with ExitStack() as watching, ExitStack() as serving:
        env = compose["engine"]["environment"] | {"CARDHALL_HTTP": "127.0.0.1:0"}
        engine = serving.enter_context(Server("--metrics", "127.0.0.1:0", env=env))
        idle_pod = serving.enter_context(Server("--metrics", "127.0.0.1:0"))

        config = yaml.safe_load((DEPLOY / "prometheus/prometheus.yml").read_text())
        targets = {f"engine:{port_of(IMAGE_ENV['CARDHALL_METRICS'])}": engine.addresses["metrics"]}
        targets["league:9101"] = metrics
        for scrape in config["scrape_configs"]:
            [group] = scrape["static_configs"]
            group["targets"] = [targets[target] for target in group["targets"]]
        pods = [{"targets": [idle_pod.addresses["metrics"]]}]
        config["scrape_configs"].append({"job_name": "kubernetes-pods", "static_configs": pods})
        values = watching.enter_context(prometheus(config, tmp_path))

        words = here(compose["league"]["command"], tmp_path, metrics)
        words = [word.replace("engine:50051", engine.address) for word in words]
        with started(CARDHALL, *words, "--jobs=1"):
            with suppress(AssertionError):
                wait_for(lambda: all(map(values, queries)) and values(servers_up) == [2], 120)
            assert [query for query in queries if not values(query)] == []
        assert values(servers_up) == [2]
        assert values(alerts["CardhallEngineDown"]) == []
        serving.close()
        wait_for(lambda: values(alerts["CardhallEngineDown"]) == [1])
        assert values(servers_up) == [0]
