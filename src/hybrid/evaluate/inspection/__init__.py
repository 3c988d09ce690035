"""What does an index hold? Views of it for other tools: Kibana and TensorBoard."""
