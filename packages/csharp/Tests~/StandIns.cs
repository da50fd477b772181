// These classes stand in for the few parts of Unity and Godot that the examples use.

using System;
using System.Collections.Generic;
using System.IO;

namespace UnityEngine
{
    public class MonoBehaviour { public bool enabled = true; }

    public class TextAsset { public byte[] bytes; }

    public class TooltipAttribute : Attribute { public TooltipAttribute(string text) { } }

    public static class Time { public static float deltaTime => 1f / 30; }

    public static class Debug { public static void LogError(string message) => throw new Exception(message); }

    public static class GUI { public static bool enabled = true; }

    public static class GUILayout
    {
        public static readonly List<string> Labels = new();
        public static readonly Queue<string> Clicks = new();

        public static void Label(string text) => Labels.Add(text);

        public static bool Button(string text) =>
            GUI.enabled && Clicks.TryPeek(out var next) && next == text && Clicks.TryDequeue(out _);
    }
}

namespace Godot
{
    public class Node
    {
        readonly List<Node> children = new();
        bool isFreed;

        public virtual void _Ready() { }
        public virtual void _Process(double delta) { }
        public virtual void _ExitTree() { }
        public void AddChild(Node child) => children.Add(child);
        public List<Node> GetChildren() => children.FindAll(child => !child.isFreed);
        public void QueueFree() => isFreed = true;
    }

    public class VBoxContainer : Node { }

    public class Label : Node { public string Text; }

    public class Button : Node
    {
        public string Text;
        public bool Disabled;
        public event Action Pressed;

        public void Press() => Pressed();
    }

    public static class FileAccess
    {
        public static byte[] GetFileAsBytes(string path) => File.ReadAllBytes(path.Replace("res://", ""));
    }
}
