#nullable enable

using System;
using System.Globalization;

namespace Greenroom
{
    /// <summary>What a <see cref="Value"/> holds.</summary>
    public enum ValueKind
    {
        /// <summary>A count or an amount.</summary>
        Number,
        /// <summary>True or false.</summary>
        Flag,
        /// <summary>Some words, or the id of a thing such as an actor.</summary>
        Text,
    }

    /// <summary>
    /// A value of the project's language. Reading it as another kind than it is throws an
    /// <see cref="InvalidOperationException"/>.
    /// </summary>
    public readonly struct Value : IEquatable<Value>
    {
        private readonly double number;
        private readonly string? text;

        private Value(ValueKind kind, double number, string? text) =>
            (Kind, this.number, this.text) = (kind, number, text);

        /// <summary>What the value holds.</summary>
        public ValueKind Kind { get; }

        /// <summary>The value, if it is a number.</summary>
        public double Number => Kind == ValueKind.Number ? number : throw IsNot("a number");

        /// <summary>The value, if it is true or false.</summary>
        public bool Flag => Kind == ValueKind.Flag ? number != 0 : throw IsNot("a flag");

        /// <summary>The value, if it is a text or an id.</summary>
        public string Text => text ?? throw IsNot("a text");

        /// <summary>Whether two values are the same.</summary>
        public static bool operator ==(Value left, Value right) => left.Equals(right);

        /// <summary>Whether two values differ.</summary>
        public static bool operator !=(Value left, Value right) => !left.Equals(right);

        /// <inheritdoc/>
        public bool Equals(Value other) => Kind == other.Kind && number.Equals(other.number) && text == other.text;

        /// <inheritdoc/>
        public override bool Equals(object? other) => other is Value value && Equals(value);

        /// <inheritdoc/>
        public override int GetHashCode() => text?.GetHashCode() ?? number.GetHashCode();

        /// <inheritdoc/>
        public override string ToString() =>
            text ?? (Kind == ValueKind.Number ? number.ToString(CultureInfo.InvariantCulture) : Flag ? "true" : "false");

        // The C interface tells a value's kind only by its JSON.
        internal static Value Read(Data data) => data.Json[0] switch
        {
            '"' => new Value(ValueKind.Text, 0, data.Text),
            't' => new Value(ValueKind.Flag, 1, null),
            'f' => new Value(ValueKind.Flag, 0, null),
            _ => new Value(ValueKind.Number, data.Number, null),
        };

        private InvalidOperationException IsNot(string wanted) =>
            new InvalidOperationException($"The value `{this}` is not {wanted}.");
    }
}
