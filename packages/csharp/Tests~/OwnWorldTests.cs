using System.Collections.Generic;
using System.Linq;

namespace Greenroom.Tests
{
    /// <summary>The game's own actors, places and line timing.</summary>
    static class OwnWorldTests
    {
        static Director Start(Recorder stage)
        {
            using var project = Demo.With(
                ("quests/duet.ron", @"Quest(aliases: [Alias(id: ""high"", fill: Game, preview: ""wren""), Alias(id: ""low"", fill: Game, preview: ""tam"")])"),
                ("scenes/song.ron", @"Scene(
                    quest: ""duet"",
                    begin_on_quest_start: true,
                    cast: [Role(id: ""first"", alias: ""high""), Role(id: ""second"", alias: ""low"")],
                    phases: [
                        Phase(id: ""one"", actions: [Dialogue(id: ""la"", role: ""first"", text: ""La."", emotion: Happy,
                            extra: {""a.b"": ""\""ü\""\\\n\t\u{1}"", ""empty"": """"})]),
                        Phase(id: ""two"", actions: [Dialogue(id: ""do"", role: ""second"", text: ""Do."")]),
                    ])"));
            Check.Same(new string[0], project.Errors);
            var director = new Director(project, stage);
            director.AddActor("zoe", "Zoë");
            director.AddActor("extra_1");
            director.StartQuest("duet", ("high", "zoe"), ("low", "extra_1"));
            return director;
        }

        static IEnumerable<string> Speakers(IEnumerable<GameEvent> events) =>
            events.OfType<LineEvent>().Where(line => line.Scene == "song").Select(line => $"{line.Actor} {line.Name}");

        public static void TheGamesOwnActorsFillAliasesAndRoles()
        {
            using var director = Start(new Recorder());
            Check.Same(new[] { "zoe Zoë", "extra_1 Second" }, Speakers(director.Advance(5)));
            director.FillAlias("duet", "high", "osk");
            director.Cast("song", "second", "zoe");
            director.Step();
            Check.Same(new[] { "osk Osk", "zoe Zoë" }, Speakers(director.Play("start_scene(song)", 5)));
            director.Cast("song", "second", null);
            Check.Same(new[] { "osk Osk", "extra_1 Second" }, Speakers(director.Play("start_scene(song)", 5)));
            director.RemoveActor("zoe");
            Check.That(director.Ask("disabled(zoe)").Flag, "a removed actor is disabled");
            Check.Refused(ErrorKind.Argument, "nobody", () => director.StartQuest("duet", ("high", "nobody")));
        }

        public static void ALineCarriesItsDetailsAndLastsUntilTheStageEndsIt()
        {
            var stage = new Recorder { Status = Status.Running() };
            using var director = Start(stage);
            director.LetStageEndLines();
            var line = director.Advance(20).OfType<LineEvent>().Single();
            var say = stage.Calls.OfType<SayOrder>().Single();
            Check.That(say is { Key: "song.la", Name: "Zoë", Emotion: Emotion.Happy, Audio: null }, say);
            Check.Same(new Dictionary<string, string> { ["a.b"] = "\"ü\"\\\n\t\u0001", ["empty"] = "" }, say.Extra);
            Check.Same(say.Extra, line.Extra);
            stage.Status = Status.Done;
            Check.Equal(0, director.Advance(1).OfType<LineEvent>().Single().Extra.Count);
        }

        public static void ACutscenePlaysAtTheStagesMarkers()
        {
            var stage = new Recorder { Markers = marker => marker == "tollgate.yard" ? new MapPose("tollgate", 100, 200, 45, z: 7) : null };
            stage.Answers = query => query is PoseQuery ? new MapPose("tollgate", 0, 0) : Answer.Declined;
            using var director = new Director(Demo.Project, stage);
            director.Play("play_cutscene(gate_opens)");
            var pose = director.GetFrame().Cast.Single().Pose;
            Check.That(pose is { X: 100, Y: 200, Z: 7, Facing: 45 }, pose);
        }
    }
}
