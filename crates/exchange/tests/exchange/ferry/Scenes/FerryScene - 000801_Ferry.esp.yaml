FormKey: 000801:Ferry.esp
EditorID: FerryScene
VirtualMachineAdapter:
  ScriptFragments:
    OnEnd:
      ScriptName: SF_Ferry
      FragmentName: Fragment_1
    PhaseFragments:
    - Flags:
      - OnCompletion
      ScriptName: SF_Ferry
      FragmentName: Fragment_2
Flags:
- 0x14
- StopOnQuestEnd
Phases:
- Name: Hail
- CompletionConditions:
  - MutagenObjectType: ConditionFloat
    Data:
      MutagenObjectType: IsSceneActionCompleteConditionData
      Scene: 000801:Ferry.esp
      SceneActionIndex: 12
    ComparisonValue: 1
- Name: ''
Actors:
- Flags: []
  BehaviorFlags:
  - DeathEnd
  - CombatPause
- ID: 7
  Flags:
  - 0x3
  BehaviorFlags:
  - 0xC0
Actions:
- ActorID: 0
  Index: 2
  Flags:
  - FaceTarget
  - HeadtrackPlayer
  StartPhase: 0
  EndPhase: 0
  Topic: 000810:Ferry.esp
  HeadtrackActorID: -1
- ActorID: 7
  Index: 5
  StartPhase: 0
  EndPhase: 2
  Topic: Null
  HeadtrackActorID: 9
  Emotion: Fear
- Type: Timer
  ActorID: 7
  Index: 12
  StartPhase: 1
  EndPhase: 1
  TimerSeconds: 2.5
- Name: Call out
  Index: 13
  Flags:
  - 0x10000
  StartPhase: 1
  EndPhase: 1
  Topic: 0ABCDE:Skyrim.esm
  HeadtrackActorID: 7
  LoopingMax: 6
  LoopingMin: 3
- Type: Package
  ActorID: 7
  Index: 20
  StartPhase: 2
  EndPhase: 2
  Packages:
  - 000820:Ferry.esp
Quest: 000800:Ferry.esp
