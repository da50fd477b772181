FormKey: 000812:Ferry.esp
PreviousDialog: Null
Responses:
- Emotion: Happy
  Text:
    TargetLanguage: English
    Value: Step aboard.
Conditions:
- MutagenObjectType: ConditionFloat
  Data:
    MutagenObjectType: GetGlobalValueConditionData
    Global: 000830:Ferry.esp
