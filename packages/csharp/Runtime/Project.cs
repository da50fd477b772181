#nullable enable

using System;
using System.Collections.Generic;
using System.Linq;

namespace Greenroom
{
    /// <summary>A project that is ready to play, in one language. Any threads may share it.</summary>
    public sealed class Project : IDisposable
    {
        private readonly ProjectHandle handle;

        private Project(IntPtr project) => handle = new ProjectHandle(GreenroomException.Check(project));

        /// <summary>The language that the project is written in, and then the languages of its translations.</summary>
        public IReadOnlyList<string> Languages => Texts(Native.greenroom_project_languages(Handle));

        /// <summary>The errors in the project's files, as <c>file:line:column: cause</c>.</summary>
        public IReadOnlyList<string> Errors => Texts(Native.greenroom_project_errors(Handle));

        private ProjectHandle Handle => handle.IsClosed ? throw new ObjectDisposedException(nameof(Project)) : handle;

        /// <summary>Reads a project's folder. A file with errors does not stop the others from playing.</summary>
        public static Project Open(string folder) =>
            new Project(Native.greenroom_project_open(Utf8.Encode(folder, nameof(folder))));

        /// <summary>Loads the file that <c>greenroom export compact</c> wrote. This is the fastest way to load.</summary>
        public static unsafe Project FromCompact(ReadOnlySpan<byte> bytes)
        {
            fixed (byte* first = bytes)
                return new Project(Native.greenroom_project_from_compact(first, (UIntPtr)bytes.Length));
        }

        /// <summary>Loads the text that <c>greenroom export json</c> wrote.</summary>
        public static Project FromJson(string json) =>
            new Project(Native.greenroom_project_from_json(Utf8.Encode(json, nameof(json))));

        /// <summary>Loads a folder's files from memory. Each key is a path such as <c>scenes/the_toll.ron</c>.</summary>
        public static unsafe Project FromFiles(IEnumerable<KeyValuePair<string, byte[]>> files)
        {
            if (files == null) throw new ArgumentNullException(nameof(files));
            using var pins = new Pins();
            var all = files.Select(file => new GreenroomFile
            {
                path = pins.Add(file.Key, nameof(files)),
                bytes = pins.Add(file.Value ?? throw new ArgumentException($"`{file.Key}` has no bytes.", nameof(files))),
                length = (UIntPtr)file.Value.Length,
            }).ToArray();
            fixed (GreenroomFile* first = all)
                return new Project(Native.greenroom_project_from_files(first, (UIntPtr)all.Length));
        }

        /// <summary>Makes a second project, with the lines and voices of one of this project's languages.</summary>
        public Project InLanguage(string language) =>
            new Project(Native.greenroom_project_in_language(Handle, Utf8.Encode(language, nameof(language))));

        /// <summary>An actor's name in the project's language, or null if there is no such actor.</summary>
        public string? FindActorName(string actor) =>
            Text(Native.greenroom_project_actor_name(Handle, Utf8.Encode(actor, nameof(actor))));

        /// <summary>The name of a role, given as <c>scene.role</c>, or null if there is no such role.</summary>
        public string? FindRoleName(string role) =>
            Text(Native.greenroom_project_role_name(Handle, Utf8.Encode(role, nameof(role))));

        /// <summary>The pose of a marker, given as <c>map.marker</c>, or null if there is no such marker.</summary>
        public MapPose? FindMarker(string marker) =>
            Pose(Native.greenroom_project_marker(Handle, Utf8.Encode(marker, nameof(marker))));

        /// <summary>The pose in which a map places an actor, or null if none does.</summary>
        public MapPose? FindPlacement(string actor) =>
            Pose(Native.greenroom_project_placement(Handle, Utf8.Encode(actor, nameof(actor))));

        /// <summary>Frees the project. The games that were made from it play on.</summary>
        public void Dispose() => handle.Dispose();

        internal static ProjectHandle HandleOf(Project project) =>
            (project ?? throw new ArgumentNullException(nameof(project))).Handle;

        private static IReadOnlyList<string> Texts(IntPtr owned) => Data.Take(owned, list => list.List(item => item.Text));

        private static string? Text(IntPtr owned) => Data.TakeIfAny(owned, data => data.Text);

        private static MapPose? Pose(IntPtr owned) => Data.TakeIfAny(owned, data => new MapPose(data));
    }
}
