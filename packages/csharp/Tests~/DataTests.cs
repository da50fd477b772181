using System;
using System.Collections;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text;
using System.Text.Json;

namespace Greenroom.Tests
{
    /// <summary>Compares the generated classes with the data that the native library really sends.</summary>
    static class DataTests
    {
        static string Plain(string word) => word.Replace("_", "").ToLowerInvariant();

        static void Matches(JsonElement json, object copy)
        {
            if (copy is IEnumerable items and not string and not IDictionary)
            {
                Check.Equal(json.GetArrayLength(), items.Cast<object>().Count());
                foreach (var (item, own) in json.EnumerateArray().Zip(items.Cast<object>())) Matches(item, own);
            }
            else if (json.ValueKind == JsonValueKind.Number) Check.Equal(json.GetDouble(), copy is Value value ? value.Number : Convert.ToDouble(copy));
            else if (json.ValueKind != JsonValueKind.Object) Check.Equal(Plain(json.ToString()), Plain($"{copy}"));
            else if (copy is IReadOnlyDictionary<string, string> texts) Check.Same(json.Deserialize<Dictionary<string, string>>(), texts);
            else
            {
                foreach (var field in json.EnumerateObject())
                {
                    if (field.Name == "event") Check.Equal(Plain($"{field.Value}event"), Plain(copy.GetType().Name));
                    else if (field.Name == "t") Check.Equal(field.Value.GetDouble(), ((GameEvent)copy).Tick / 20.0);
                    else
                    {
                        var property = copy.GetType().GetProperties().SingleOrDefault(own => Plain(own.Name) == Plain(field.Name));
                        Check.That(property != null, $"{copy} lacks `{field.Name}`");
                        Matches(field.Value, property.GetValue(copy));
                    }
                }
            }
        }

        static IReadOnlyList<T> Compare<T>(IntPtr owned, Func<Data, T> read) => Data.Take(owned, list =>
        {
            var copies = list.List(read);
            Matches(JsonDocument.Parse(list.Json).RootElement, copies);
            return copies;
        });

        static GameHandle Start(string commands)
        {
            var game = new GameHandle(Native.greenroom_simulation_new(Project.HandleOf(Demo.Project), 0, 8));
            GreenroomException.Check(Native.greenroom_command(game, Utf8.Encode(commands, "")));
            return game;
        }

        public static void EveryFieldOfTheDemosEventsIsCopied()
        {
            var kinds = new HashSet<Type>();
            using var game = Start("start_quest(toll); teleport(player, yara); interact(yara); throw_decoy(player, wren); "
                + "play_cutscene(gate_opens); print(gold); signal(bell, 1, 'a'); give_item(yara, 'cup')");
            for (var tick = 0; tick < 1200; tick++)
            {
                kinds.UnionWith(Compare(Native.greenroom_step(game), GameEvent.Read).Select(it => it.GetType()));
                if (tick % 100 != 0) continue;
                Compare(Native.greenroom_actors(game), item => new Actor(item));
                Compare(Native.greenroom_offers(game), item => new Offer(item));
            }
            Check.That(kinds.Count >= 18, string.Join(", ", kinds));
        }

        public static void AKindOrAWordOfALaterReleaseIsUnknown()
        {
            // An actor has no `event` or `type`, so it is of no kind that the package knows.
            using var game = Start("gold = 1");
            Data.Take(Native.greenroom_actor(game, Utf8.Encode("yara", "")), data =>
            {
                Check.Has(new[] { ((UnknownEvent)GameEvent.Read(data)).Json }, "\"id\":\"yara\"");
                Check.Equal(data.Json, ((UnknownOrder)Order.Read(data)).Json);
                Check.Equal(data.Json, ((UnknownPackage)Package.Read(data)).Json);
                Check.Equal(data.Json, ((UnknownQuery)Query.Read(data)).Json);
                Check.Equal(data.Json, ((UnknownDirective)Directive.Read(data)).Json);
                return true;
            });
            Check.Equal(Emotion.Unknown, Words.ToEmotion("wistful"));
        }

        public static void ASimulationListsItsSounds()
        {
            var wave = new BinaryWriter(new MemoryStream());
            foreach (var part in new object[] { "RIFF", 8036, "WAVEfmt ", 16, 0x10001, 8000, 8000, 0x80001, "data", 8000, new string('\0', 8000) })
                wave.Write(part is int number ? BitConverter.GetBytes(number) : Encoding.ASCII.GetBytes((string)part));
            using var project = Project.FromFiles(new Dictionary<string, byte[]>
            {
                ["greenroom.ron"] = Encoding.UTF8.GetBytes("Project(format: 1, name: \"Bell\", namespace: \"bell\")"),
                ["scenes/ring.ron"] = Encoding.UTF8.GetBytes("Scene(phases: [Phase(id: \"a\", actions: [Sound(id: \"b\", audio: \"bell.wav\")])])"),
                ["audio/bell.wav"] = ((MemoryStream)wave.BaseStream).ToArray(),
            });
            Check.Same(new string[0], project.Errors);
            using var game = new Simulation(project);
            game.Play("start_scene(ring)", 0.55);
            Check.That(game.GetSounds().Single() is { Audio: "bell.wav", At: null, Played: 0.5, Held: false }, game.GetSounds().Single());
        }
    }
}
