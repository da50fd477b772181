FormKey: 000820:Ferry.esp
EditorID: FerryBoard
