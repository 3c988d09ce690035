"""The store on an Elasticsearch cluster: official client, free licence, no plugin and no script."""
