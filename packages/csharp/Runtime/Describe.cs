#nullable enable

using System;
using System.Collections;
using System.Globalization;
using System.Linq;

namespace Greenroom
{
    /// <summary>Writes the results of <c>ToString</c>, which are for logs and debuggers.</summary>
    internal static class Describe
    {
        public static string Record(string name, params (string Name, object? Value)[] fields)
        {
            var shown = fields.Select(field => $"{field.Name} = {Part(field.Value)}");
            return fields.Length == 0 ? name : $"{name} {{ {string.Join(", ", shown)} }}";
        }

        private static string? Part(object? value) => value switch
        {
            null => "null",
            string text => text,
            IEnumerable items => $"[{string.Join(", ", items.Cast<object>().Select(Part))}]",
            _ => Convert.ToString(value, CultureInfo.InvariantCulture),
        };
    }
}
