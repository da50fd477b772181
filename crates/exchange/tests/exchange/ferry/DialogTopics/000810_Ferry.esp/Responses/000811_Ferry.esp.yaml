FormKey: 000811:Ferry.esp
Flags: {}
PreviousDialog: 000812:Ferry.esp
Responses:
- Emotion: Anger
  Text:
    TargetLanguage: English
    Value: No
  ScriptNotes: gruffly
- Text:
    TargetLanguage: English
    Value: 'Pay {first}: "five".'
