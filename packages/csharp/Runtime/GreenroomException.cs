#nullable enable

using System;

namespace Greenroom
{
    /// <summary>What a <see cref="GreenroomException"/> is about.</summary>
    public enum ErrorKind
    {
        /// <summary>A kind that the native library has, and this package does not know.</summary>
        Unknown = -1,
        /// <summary>The project cannot be read or played.</summary>
        Project,
        /// <summary>An argument is out of range, or names something that the project does not have.</summary>
        Argument,
        /// <summary>A command or a question has an error, or cannot be answered.</summary>
        Code,
        /// <summary>The bytes are not a save, or have changed since they were saved.</summary>
        DamagedSave,
        /// <summary>The save is whole, but is of another project, or of the other kind of game.</summary>
        ForeignSave,
        /// <summary>The save needs a later release.</summary>
        NewerSave,
        /// <summary>The native library has met a fault of its own. The game can only be disposed.</summary>
        Internal,
    }

    /// <summary>An error from the native library. Its message names the cause.</summary>
    public sealed class GreenroomException : Exception
    {
        private GreenroomException(ErrorKind kind, string message) : base(message) => Kind = kind;

        /// <summary>The kind of error, for a game that tells its player in its own words.</summary>
        public ErrorKind Kind { get; }

        internal static void Check(bool succeeded)
        {
            if (succeeded) return;
            var kind = Utf8.Decode(Native.greenroom_last_error_kind()) switch
            {
                "project" => ErrorKind.Project,
                "argument" => ErrorKind.Argument,
                "code" => ErrorKind.Code,
                "damaged_save" => ErrorKind.DamagedSave,
                "foreign_save" => ErrorKind.ForeignSave,
                "newer_save" => ErrorKind.NewerSave,
                "internal" => ErrorKind.Internal,
                _ => ErrorKind.Unknown,
            };
            throw new GreenroomException(kind, Utf8.Decode(Native.greenroom_last_error()));
        }

        internal static IntPtr Check(IntPtr result)
        {
            Check(result != IntPtr.Zero);
            return result;
        }
    }
}
