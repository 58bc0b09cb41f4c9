"""Recording a decision, delivering it to the graph, and recovering a run that was cut short."""
