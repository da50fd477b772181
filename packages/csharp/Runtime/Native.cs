#nullable enable

using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Greenroom
{
    /// <summary>The functions of the C interface.</summary>
    internal static partial class Native
    {
#if (UNITY_IOS || UNITY_TVOS || UNITY_VISIONOS) && !UNITY_EDITOR
        // These platforms link the static library into the game.
        private const string Library = "__Internal";
#else
        private const string Library = "greenroom_runtime";
#endif
    }

    /// <summary>Owns a native project.</summary>
    internal sealed class ProjectHandle : SafeHandle
    {
        public ProjectHandle(IntPtr project) : base(IntPtr.Zero, true) => SetHandle(project);

        public override bool IsInvalid => handle == IntPtr.Zero;

        protected override bool ReleaseHandle()
        {
            Native.greenroom_project_free(handle);
            return true;
        }
    }

    /// <summary>Owns a native director or simulation.</summary>
    internal sealed class GameHandle : SafeHandle
    {
        public GameHandle(IntPtr game) : base(IntPtr.Zero, true) => SetHandle(game);

        public override bool IsInvalid => handle == IntPtr.Zero;

        protected override bool ReleaseHandle()
        {
            Native.greenroom_game_free(handle);
            return true;
        }
    }

    /// <summary>Converts between strings and C's texts, which are UTF-8 with a NUL at the end.</summary>
    internal static class Utf8
    {
        public static byte[] Encode(string text, string parameter)
        {
            if (text == null) throw new ArgumentNullException(parameter);
            if (text.IndexOf('\0') >= 0) throw new ArgumentException("The text holds a NUL character.", parameter);
            var bytes = new byte[Encoding.UTF8.GetByteCount(text) + 1];
            Encoding.UTF8.GetBytes(text, 0, text.Length, bytes, 0);
            return bytes;
        }

        public static byte[]? EncodeIfAny(string? text, string parameter) => text == null ? null : Encode(text, parameter);

        public static unsafe string Decode(IntPtr text)
        {
            if (text == IntPtr.Zero) return "";
            var length = 0;
            while (((byte*)text)[length] != 0) length++;
            return Encoding.UTF8.GetString((byte*)text, length);
        }
    }

    /// <summary>Keeps arrays at fixed addresses until it is disposed. It can then be used again.</summary>
    internal sealed class Pins : IDisposable
    {
        private readonly List<GCHandle> pinned = new List<GCHandle>();

        public IntPtr Add(byte[] bytes)
        {
            var pin = GCHandle.Alloc(bytes, GCHandleType.Pinned);
            pinned.Add(pin);
            return pin.AddrOfPinnedObject();
        }

        public IntPtr Add(string text, string parameter) => Add(Utf8.Encode(text, parameter));

        public void Dispose()
        {
            foreach (var pin in pinned) pin.Free();
            pinned.Clear();
        }
    }
}
