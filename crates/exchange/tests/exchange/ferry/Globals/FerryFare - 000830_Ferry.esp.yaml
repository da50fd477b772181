MutagenObjectType: GlobalShort
FormKey: 000830:Ferry.esp
EditorID: FerryFare
Data: 5
