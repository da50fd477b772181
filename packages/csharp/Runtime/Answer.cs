#nullable enable

namespace Greenroom
{
    /// <summary>What an <see cref="Answer"/> holds.</summary>
    internal enum AnswerKind { Declined, Flag, Number, Level, Awareness, Pose, Text }

    /// <summary>
    /// A stage's answer to a <see cref="Query"/>. A <c>bool</c>, a number, a <c>string</c>, an
    /// <see cref="AlertLevel"/>, an <see cref="Greenroom.Awareness"/> or a <see cref="MapPose"/> converts to one by itself.
    /// </summary>
    public readonly struct Answer
    {
        internal readonly AnswerKind Kind;
        internal readonly double Amount;
        internal readonly string? Word;
        internal readonly MapPose? Where;

        private Answer(AnswerKind kind, double amount = 0, string? word = null, MapPose? where = null) =>
            (Kind, Amount, Word, Where) = (kind, amount, word, where);

        /// <summary>The stage has no answer.</summary>
        public static Answer Declined => default;

        /// <summary>Yes or no.</summary>
        public static Answer Flag(bool flag) => new Answer(AnswerKind.Flag, flag ? 1 : 0);

        /// <summary>A finite number.</summary>
        public static Answer Number(double number) => new Answer(AnswerKind.Number, number);

        /// <summary>An alert level.</summary>
        public static Answer Level(AlertLevel level) => new Answer(AnswerKind.Level, word: Words.Of(level));

        /// <summary>A state of awareness.</summary>
        public static Answer Awareness(Awareness state) => new Answer(AnswerKind.Awareness, word: Words.Of(state));

        /// <summary>A spot on one of the project's maps, or null for nowhere.</summary>
        public static Answer Pose(MapPose? pose) => new Answer(AnswerKind.Pose, where: pose);

        /// <summary>Some words, or the id of an actor or a marker. Null or an empty id is nobody.</summary>
        public static Answer Text(string? text) => new Answer(AnswerKind.Text, word: text ?? "");

        /// <inheritdoc cref="Flag"/>
        public static implicit operator Answer(bool flag) => Flag(flag);

        /// <inheritdoc cref="Number"/>
        public static implicit operator Answer(double number) => Number(number);

        // Without this, the literal 0 would convert to either enum as well as to a number.
        /// <inheritdoc cref="Number"/>
        public static implicit operator Answer(int number) => Number(number);

        /// <inheritdoc cref="Level"/>
        public static implicit operator Answer(AlertLevel level) => Level(level);

        /// <inheritdoc cref="Awareness"/>
        public static implicit operator Answer(Awareness state) => Awareness(state);

        /// <inheritdoc cref="Pose"/>
        public static implicit operator Answer(MapPose? pose) => Pose(pose);

        /// <inheritdoc cref="Text"/>
        public static implicit operator Answer(string? text) => Text(text);
    }

    public abstract partial class Query
    {
        /// <summary>The kind of answer that the query needs, if this package knows it.</summary>
        internal abstract AnswerKind? Needs { get; }
    }

    public sealed partial class CustomQuery
    {
        internal override AnswerKind? Needs => Returns switch
        {
            AnswerType.Number => AnswerKind.Number,
            AnswerType.Flag => AnswerKind.Flag,
            AnswerType.Text or AnswerType.Actor or AnswerType.Place => AnswerKind.Text,
            _ => null,
        };
    }

    public sealed partial class UnknownQuery
    {
        internal override AnswerKind? Needs => null;
    }
}
