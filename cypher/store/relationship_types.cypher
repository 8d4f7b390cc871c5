// The types of relationship that the graph holds.
CALL db.relationshipTypes() YIELD relationshipType
RETURN relationshipType AS type
