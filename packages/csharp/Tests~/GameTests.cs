using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text;

namespace Greenroom.Tests
{
    /// <summary>Loading, playing and saving.</summary>
    static class GameTests
    {
        static List<GameEvent> Toll(Project project)
        {
            using var game = new Simulation(project);
            return game.Play("start_quest(toll)", 20);
        }

        public static void EachWayOfLoadingPlaysTheSame()
        {
            var expected = Toll(Demo.Project);
            Check.Has(expected, "Nobody crosses for free.");
            Check.Same(expected, Toll(Demo.With()));
            Check.Same(expected, Toll(Project.FromCompact(File.ReadAllBytes("tollgate.bytes"))));
            Check.Same(expected, Toll(Project.FromJson(File.ReadAllText("tollgate.json"))));

            Check.Equal(0, Demo.Project.Errors.Count);
            Check.Has(Demo.With(("scenes/broken.ron", "Scene(")).Errors, "scenes/broken.ron:1:");
        }

        public static void AProjectGivesItsLanguagesNamesAndPlaces()
        {
            var project = Demo.Project;
            Check.Same(new[] { "en", "de" }, project.Languages);
            Check.Has(Toll(project.InLanguage("de")), "Umsonst kommt hier niemand hinüber.");
            Check.Equal(("Osk", "Carter"), (project.FindActorName("osk"), project.FindRoleName("the_toll.carter")));
            Check.That(project.FindMarker("tollgate.nettles") is { Map: "tollgate", X: 6.5, Y: 34.5 }, "the marker");
            Check.That(project.FindPlacement("doe") is { X: 8, Y: 2, Facing: 270 }, "the deer");
            Check.That((project.FindActorName("x") ?? project.FindRoleName("x") ?? (object)project.FindMarker("x") ?? project.FindPlacement("x")) == null, "nothing is called x");
        }

        public static void BadInputThrowsAnExceptionThatNamesTheCause()
        {
            using var game = new Simulation(Demo.Project);
            Check.Refused(ErrorKind.Project, "nowhere", () => Project.Open("nowhere"));
            Check.Refused(ErrorKind.Project, "", () => Project.FromJson(""));
            Check.Refused(ErrorKind.Project, "", () => Project.FromCompact(null));
            Check.Refused(ErrorKind.Argument, "xx", () => Demo.Project.InLanguage("xx"));
            Check.Refused(ErrorKind.Argument, "hour", () => new Simulation(Demo.Project, hour: 99));
            Check.Refused(ErrorKind.Code, "silver", () => game.Command("silver = 1"));
            Check.Refused(ErrorKind.DamagedSave, "", () => Simulation.Restore(Demo.Project, new byte[0]));
            Check.Refused(ErrorKind.ForeignSave, "", () => Director.Restore(Demo.Project, new Recorder(), game.Save()));
            Check.Equal("commands", Check.Throws<ArgumentException>(() => game.Command("gold = 1\0 + 1")).ParamName);
            Check.Equal("option", Check.Throws<ArgumentNullException>(() => game.Choose("yara_asks", null)).ParamName);
            Check.Equal("stage", Check.Throws<ArgumentNullException>(() => new Director(Demo.Project, null)).ParamName);
            Check.Equal("project", Check.Throws<ArgumentNullException>(() => new Simulation(null)).ParamName);
            Check.Throws<InvalidOperationException>(() => _ = game.Ask("gold").Flag);
            foreach (var seconds in new[] { -1, double.NaN, double.PositiveInfinity })
                Check.Throws<ArgumentOutOfRangeException>(() => game.Advance(seconds));
            Check.That(game.GetFrame() == null, "an earlier error does not linger");
        }

        public static void AGameOutlivesItsProject()
        {
            var project = Project.Open("tollgate");
            var game = new Simulation(project);
            project.Dispose();
            Check.Throws<ObjectDisposedException>(() => new Simulation(project));
            Check.Has(game.Play("start_quest(toll)"), "LineEvent");
            game.Dispose();
            game.Dispose();
            Check.Throws<ObjectDisposedException>(() => game.Save());
        }

        public static void ARestoredSimulationGoesOnAsTheSavedOneDoes()
        {
            using var game = new Simulation(Demo.Project, seed: ulong.MaxValue);
            game.Play("start_quest(toll)", 2);
            using var restored = Simulation.Restore(Demo.Project, game.Save());
            var expected = game.Advance(20);
            Check.Has(expected, "LineEvent");
            Check.Same(expected, restored.Advance(20));
            Check.Same(game.GetActors(), restored.GetActors());
            Check.Has(game.GetActors(), "Id = player");
            Check.That(game.FindActor("osk") is { Character: "villager", Posture: Posture.Standing, Dead: false }, game.FindActor("osk"));
            Check.That(game.FindActor("nobody") == null, "there is no such actor");
        }

        public static void ASaveAndARunningGameBothSurviveAPatch()
        {
            static Project Shop(string variables, string more = "") => Project.FromFiles(new Dictionary<string, byte[]>
            {
                ["greenroom.ron"] = Encoding.UTF8.GetBytes($"Project(format: 1, name: \"Shop\", variables: {{ {variables} }}, {more})"),
            });
            using var game = new Simulation(Shop("\"gold\": Number(0), \"debt\": Number(0)"));
            game.Play("gold = 7; debt = 2");
            Check.Equal(0, game.GetRestoreReport().Count);

            using var patched = Shop("\"coins\": Number(0)", "renames: [Rename(kind: \"variable\", from: \"gold\", to: \"coins\")]");
            using var restored = Simulation.Restore(patched, game.Save());
            Check.Same(restored.GetRestoreReport(), game.Reload(patched));
            Check.Has(game.GetRestoreReport(), "Kind = Renamed, Thing = variable, Id = gold, NewId = coins");
            Check.Has(game.GetRestoreReport(), "Kind = Dropped, Thing = variable, Id = debt");
            Check.Equal((7.0, 7.0), (game.Ask("coins").Number, restored.Ask("coins").Number));

            Check.Refused(ErrorKind.ForeignSave, "", () => game.Reload(Shop("", "namespace: \"other\"")));
            Check.Equal(7.0, game.Ask("coins").Number);
        }

        public static void AdvanceKeepsWhatIsLeftOfATickForTheFrame()
        {
            using var game = new Simulation(Demo.Project);
            Check.Equal(0, game.Play("play_cutscene(gate_opens)", 1 / 32.0).Count);
            Check.Has(game.Advance(1 / 32.0), "CutsceneStartedEvent");
            Check.Equal((0.25, 0.25), (game.TickFraction, game.GetFrame().Tick));
            Check.Equal(130, game.Advance(7).OfType<SubtitleEvent>().Single().Tick);
            var frame = game.GetFrame(0);
            Check.That(frame is { Tick: 140, DurationTicks: 200, ScriptError: null, View: { Fov: > 0 } }, frame);
            Check.That(frame.Cast.Single() is { Actor: "hild", Clip: "wave_on", ClipSince: 125 }, frame);
            Check.Has(frame.Subtitles, "Subtitle { Actor = hild, Text = Raise the bar! }");
        }

        public static void ValuesKeepTheirKinds()
        {
            using var game = new Simulation(Demo.Project);
            var values = game.Play("signal(bell, -1.5, false, 'true', yara)").OfType<SignalEvent>().Single().Values;
            Check.Equal((-1.5, false, "true", "yara"), (values[0].Number, values[1].Flag, values[2].Text, values[3].Text));
            Check.That(values[1] == game.Ask("toll_paid") && values[1] != game.Ask("0"), "a flag is no number");
        }
    }
}
