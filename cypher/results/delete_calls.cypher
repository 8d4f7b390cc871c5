// Delete calls.
// $calls  Neo4j's numbers for them
MATCH ()-[call]->() WHERE id(call) IN $calls AND call:PREDICTED
DELETE call
