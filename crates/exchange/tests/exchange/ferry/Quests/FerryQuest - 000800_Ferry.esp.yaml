FormKey: 000800:Ferry.esp
EditorID: FerryQuest
VirtualMachineAdapter:
  Fragments:
  - Stage: 10
    ScriptName: QF_Ferry
    FragmentName: Fragment_0
Name:
  TargetLanguage: English
  Value: The Crossing
Stages:
- LogEntries: []
- Index: 10
Aliases:
- Name: OldFerryman
  UniqueActor: 000900:Ferry.esp
- ID: 3
  Name: Hero
  ForcedReference: 000014:Skyrim.esm
- ID: 7
  Name: Widow
  ForcedReference: 000901:Ferry.esp
- ID: 9
  Name: FarBank
