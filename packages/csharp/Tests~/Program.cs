using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Text;

namespace Greenroom.Tests
{
    /// <summary>Runs each public static method of the classes whose names end in <c>Tests</c>. This needs no NuGet package.</summary>
    static class Program
    {
        static int Main()
        {
            var tests = typeof(Program).Assembly.GetTypes().Where(type => type.Name.EndsWith("Tests"))
                .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static))
                // Godot's example says where the native library is, which matters only before it is loaded.
                .OrderBy(test => test.Name != nameof(EngineTests.TheGodotExampleShowsLinesAndButtons)).ToList();
            var failures = 0;
            foreach (var test in tests)
            {
                try { test.CreateDelegate<Action>()(); }
                catch (Exception exception)
                {
                    failures++;
                    Console.WriteLine($"FAILED {test.Name}: {exception}\n");
                }
            }
            Console.WriteLine($"C#: {tests.Count - failures} passed, {failures} failed.");
            return failures == 0 && tests.Count > 0 ? 0 : 1;
        }
    }

    /// <summary>The assertions of the tests.</summary>
    static class Check
    {
        public static void That(bool holds, object otherwise)
        {
            if (!holds) throw new Exception($"{otherwise}");
        }

        public static void Equal<T>(T expected, T actual) => That(Equals(expected, actual), $"expected `{expected}`, got `{actual}`");

        public static void Same<T>(IEnumerable<T> expected, IEnumerable<T> actual) =>
            Equal(string.Join("\n", expected), string.Join("\n", actual));

        public static void Has<T>(IEnumerable<T> items, string part) =>
            That(items.Any(item => $"{item}".Contains(part)), $"`{part}` is not in:\n{string.Join("\n", items)}");

        public static T Throws<T>(Action action) where T : Exception
        {
            try { action(); }
            catch (T exception) { return exception; }
            throw new Exception($"no {typeof(T).Name} was thrown");
        }

        public static void Refused(ErrorKind kind, string part, Action action)
        {
            var error = Throws<GreenroomException>(action);
            Equal(kind, error.Kind);
            Has(new[] { error.Message }, part);
        }
    }

    /// <summary>The demo project, and a way to play it.</summary>
    static class Demo
    {
        public static Project Project => project ??= Project.Open("tollgate");
        static Project? project;

        /// <summary>The demo with some files added or replaced.</summary>
        public static Project With(params (string Path, string Text)[] changes)
        {
            var files = Directory.GetFiles("tollgate", "*", SearchOption.AllDirectories)
                .ToDictionary(path => Path.GetRelativePath("tollgate", path).Replace('\\', '/'), File.ReadAllBytes);
            foreach (var (path, text) in changes) files[path] = Encoding.UTF8.GetBytes(text);
            return Project.FromFiles(files);
        }

        public static List<GameEvent> Play(this Game game, string commands, double seconds = 0.05)
        {
            game.Command(commands);
            return game.Advance(seconds).ToList();
        }
    }

    /// <summary>A stage that writes down each call, and answers as a test tells it to.</summary>
    class Recorder : IStage
    {
        public readonly List<object> Calls = new();
        public Action<object> OnCall = _ => { };
        public Func<Query, Answer> Answers = _ => Answer.Declined;
        public Func<string, Situation> Situations = _ => default;
        public Func<string, MapPose?> Markers = _ => null;
        public Status Status = Status.Done;
        public Outcome Outcome = Outcome.Done;
        // The tickets need all 64 bits.
        public ulong Tickets = 1UL << 63;

        public ulong Begin(Order order) => Note(order, ++Tickets);
        public Status GetStatus(ulong ticket) => Note($"status {ticket}", Status);
        public void Hold(ulong ticket, bool held) => Note($"hold {ticket} {held}", 0);
        public void Release(ulong ticket) => Note($"release {ticket}", 0);
        public Situation GetSituation(string actor) => Note($"situation {actor}", Situations(actor));
        public Answer Ask(Query query) => Note(query, Answers(query));
        public Outcome Perform(Directive directive) => Note(directive, Outcome);
        public void Engage(string actor, Engagement? engagement) => Note($"engage {actor} {engagement?.ToString() ?? "null"}", 0);
        public MapPose? FindMarker(string marker) => Note($"marker {marker}", Markers(marker));

        T Note<T>(object call, T result)
        {
            Calls.Add(call);
            OnCall(call);
            return result;
        }
    }
}
