#nullable enable

using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Collections.ObjectModel;
using System.Text;

namespace Greenroom
{
    /// <summary>
    /// A borrowed part of a native tree of data. The public types copy what they need from it, so a game
    /// may keep them for as long as it likes.
    /// </summary>
    internal readonly struct Data
    {
        private static readonly ConcurrentDictionary<string, byte[]> Keys = new ConcurrentDictionary<string, byte[]>();
        private static readonly IReadOnlyDictionary<string, string> NoTexts =
            new ReadOnlyDictionary<string, string>(new Dictionary<string, string>());

        private readonly IntPtr pointer;

        public Data(IntPtr pointer) => this.pointer = pointer;

        public Data this[string key] =>
            new Data(Native.greenroom_field(pointer, Keys.GetOrAdd(key, text => Utf8.Encode(text, nameof(key)))));

        public bool Exists => pointer != IntPtr.Zero;

        public string Text => Utf8.Decode(Native.greenroom_text(pointer, null));

        public double Number => Native.greenroom_number(pointer, null);

        public int Integer => (int)Math.Min(Number, int.MaxValue);

        public ulong Id => (ulong)Number;

        public bool Flag => Native.greenroom_flag(pointer, null);

        public string Json => Utf8.Decode(Native.greenroom_json(pointer));

        /// <summary>A record whose fields are all texts. The C interface lists a record's keys only in its JSON.</summary>
        public IReadOnlyDictionary<string, string> Texts
        {
            get
            {
                var (json, at) = (Json, 0);
                Dictionary<string, string>? texts = null;
                while (NextString(json, ref at) is string key && NextString(json, ref at) is string text)
                    (texts ??= new Dictionary<string, string>())[key] = text;
                return texts ?? NoTexts;
            }
        }

        public IReadOnlyList<T> List<T>(Func<Data, T> read)
        {
            List<T>? items = null;
            for (uint index = 0; ; index++)
            {
                var item = new Data(Native.greenroom_item(pointer, (UIntPtr)index));
                if (!item.Exists) return items ?? (IReadOnlyList<T>)Array.Empty<T>();
                (items ??= new List<T>()).Add(read(item));
            }
        }

        /// <summary>Reads and frees the tree that a call has just returned, or throws the call's error.</summary>
        public static T Take<T>(IntPtr owned, Func<Data, T> read)
        {
            try
            {
                return read(new Data(GreenroomException.Check(owned)));
            }
            finally
            {
                Native.greenroom_data_free(owned);
            }
        }

        /// <summary>Does the same for a call that may return nothing without failing.</summary>
        public static T? TakeIfAny<T>(IntPtr owned, Func<Data, T> read) where T : class =>
            owned == IntPtr.Zero && Native.greenroom_last_error() == IntPtr.Zero ? null : Take(owned, read);

        private static string? NextString(string json, ref int at)
        {
            var start = json.IndexOf('"', at);
            if (start < 0) return null;
            var text = new StringBuilder();
            for (at = start + 1; json[at] != '"'; at++)
            {
                text.Append(json[at] != '\\' ? json[at] : json[++at] switch
                {
                    'b' => '\b',
                    'f' => '\f',
                    'n' => '\n',
                    'r' => '\r',
                    't' => '\t',
                    'u' => (char)Convert.ToUInt16(json.Substring((at += 4) - 3, 4), 16),
                    var itself => itself,
                });
            }
            at++;
            return text.ToString();
        }
    }
}
