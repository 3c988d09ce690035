# Elasticsearch, Kibana and the service, for one machine; docs/deploy.md has the steps.
# Elasticsearch and Kibana run without security here, so every port is published on loopback only.
name: hybrid

services:
  elasticsearch:
    image: docker.elastic.co/elasticsearch/elasticsearch:9.5.3
    environment:
      discovery.type: single-node
      xpack.security.enabled: "false"
      ES_JAVA_OPTS: -Xms1g -Xmx1g
    ports:
      - 127.0.0.1:9200:9200
    volumes:
      - elasticsearch:/usr/share/elasticsearch/data
    healthcheck:
      test: [CMD, curl, -fs, "http://127.0.0.1:9200/_cluster/health?wait_for_status=yellow&timeout=3s"]
      interval: 5s
      timeout: 5s
      start_period: 120s

  kibana:
    image: docker.elastic.co/kibana/kibana:9.5.3
    environment:
      ELASTICSEARCH_HOSTS: http://elasticsearch:9200
      TELEMETRY_OPTIN: "false"
    ports:
      - 127.0.0.1:5601:5601
    depends_on:
      elasticsearch:
        condition: service_healthy
    healthcheck:
      test: [CMD, curl, -fs, "http://127.0.0.1:5601/api/status"]
      interval: 10s
      timeout: 5s
      start_period: 180s

  hybrid:
    build:
      context: ..
      dockerfile: docker/Dockerfile
    environment:
      HYBRID_ES_URL: http://elasticsearch:9200
      HYBRID_API_KEY: ${HYBRID_API_KEY:-} # there is no default key: `serve` stops and asks for one
      HYBRID_ADMIN_KEY: ${HYBRID_ADMIN_KEY:-} # without it, the index cannot be changed over HTTP
    ports:
      - 127.0.0.1:8000:8000
    volumes:
      - hybrid:/data
    depends_on:
      elasticsearch:
        condition: service_healthy
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    healthcheck: # passes once there is an index to serve
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/health')"]
      interval: 10s
      timeout: 5s
      start_period: 20s

volumes:
  elasticsearch:
  hybrid:
