# From the top of the project: docker build -f deploy/Dockerfile -t cardhall .
FROM python:3.11-slim-bookworm AS base

FROM base AS build
WORKDIR /src
COPY . .
RUN python -m venv /opt/cardhall \
    && /opt/cardhall/bin/pip install --no-cache-dir --constraint constraints.txt '.[web,cluster,postgres]'

FROM base
RUN useradd --uid 10001 --create-home cardhall && install -d -o cardhall /runs
COPY --from=build /opt/cardhall /opt/cardhall
COPY deploy/healthcheck.py /opt/cardhall/healthcheck.py
ENV PATH=/opt/cardhall/bin:$PATH \
    CARDHALL_LISTEN=0.0.0.0:50051 \
    CARDHALL_METRICS=0.0.0.0:9100
USER 10001
WORKDIR /home/cardhall
EXPOSE 50051 9100
HEALTHCHECK --interval=10s --timeout=10s --start-period=20s CMD ["python", "/opt/cardhall/healthcheck.py"]
ENTRYPOINT ["cardhall"]
CMD ["serve"]
