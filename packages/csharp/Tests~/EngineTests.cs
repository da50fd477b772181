using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using UnityEngine;

namespace Greenroom.Tests
{
    /// <summary>The examples for Unity and Godot, and what those engines ask of a library.</summary>
    static class EngineTests
    {
        public static void TheGodotExampleShowsLinesAndButtons()
        {
            var node = new Conversation();
            node._Ready();
            node._Process(10);
            var buttons = node.GetChildren().OfType<Godot.Button>().ToList();
            Check.Equal(4, buttons.Count);
            buttons.Single(button => button.Text == "Why not ask the watch?").Press();
            node._Process(2);
            Check.Equal("Bram wants five coins just to bend down.", ((Godot.Label)node.GetChildren().Single()).Text);
            node._ExitTree();
        }

        public static void TheUnitySamplePlaysTheSideQuest()
        {
            var sample = new Samples.SideQuest { export = new TextAsset { bytes = File.ReadAllBytes("tollgate.bytes") } };
            void Send(string message) =>
                sample.GetType().GetMethod(message, BindingFlags.Instance | BindingFlags.NonPublic).Invoke(sample, null);
            Send("Start");
            foreach (var click in new[] { "Talk to Yara", "What have you lost?", "Good day.", "Search the nettles", "Talk to Yara", "Here. Aim better next time." })
            {
                GUILayout.Clicks.Enqueue(click);
                for (var frame = 0; GUILayout.Clicks.Count > 0; frame++)
                {
                    Check.That(frame < 900, $"`{click}` never appeared");
                    Send("Update");
                    Send("OnGUI");
                }
                for (var frame = 0; frame < 10; frame++) Send("Update");
            }
            Send("OnGUI");
            Send("OnDestroy");
            Check.Has(GUILayout.Labels, "Yara: My wedding ring.");
            Check.Has(GUILayout.Labels, "Keepsake: Yara has her ring back.");
        }

        public static void EveryCallbackCanBeCompiledAheadOfTime()
        {
            var callbacks = typeof(StageBridge).GetFields(BindingFlags.Static | BindingFlags.NonPublic)
                .Select(field => field.GetValue(null)).OfType<System.Delegate>().ToList();
            Check.Equal(typeof(GreenroomStage).GetNestedTypes().Length, callbacks.Count);
            foreach (var callback in callbacks)
            {
                var mark = callback.Method.CustomAttributes.Single(it => it.AttributeType.Name == "MonoPInvokeCallbackAttribute");
                Check.That(callback.Method.IsStatic, callback.Method);
                Check.Equal(callback.GetType(), mark.ConstructorArguments[0].Value);
            }
        }

        public static void TheLibraryUsesNoReflectionAndNoOtherAssembly()
        {
            var library = typeof(Project).Assembly;
            Check.Same(new[] { "netstandard 2.1.0.0" }, library.GetReferencedAssemblies().Select(name => $"{name.Name} {name.Version}"));
            using var file = new System.Reflection.PortableExecutable.PEReader(File.OpenRead(library.Location));
            var metadata = System.Reflection.Metadata.PEReaderExtensions.GetMetadataReader(file);
            var used = metadata.TypeReferences.Select(metadata.GetTypeReference)
                .Select(type => $"{metadata.GetString(type.Namespace)}.{metadata.GetString(type.Name)}").ToList();
            Check.Has(used, typeof(SafeHandle).FullName);
            var banned = new[] { "System.Reflection", "System.Activator", "System.Linq.Expressions", "System.Dynamic" };
            Check.Same(new string[0], used.Where(name => !name.EndsWith("Attribute") && banned.Any(name.StartsWith)));
        }
    }
}
