#nullable enable

namespace Greenroom
{
    /// <summary>
    /// Your game's world, as a <see cref="Director"/> sees it. Only <see cref="Begin"/> and <see cref="GetStatus"/>
    /// are required. The director calls a stage only during your own calls to it, on the same thread, and the
    /// stage must not call the director back.
    /// </summary>
    public interface IStage
    {
        /// <summary>
        /// Begins something that lasts until it is released. Returns a ticket for it, even if you do nothing
        /// for this order. A ticket is any number of your choice but <see cref="ulong.MaxValue"/>.
        /// </summary>
        ulong Begin(Order order);

        /// <summary>Says how far a package has come, or a line after <see cref="Director.LetStageEndLines"/>.</summary>
        Status GetStatus(ulong ticket);

        /// <summary>Freezes an order while its scene is paused, or lets it go on.</summary>
        void Hold(ulong ticket, bool held) { }

        /// <summary>Ends an order, whether or not it is done.</summary>
        void Release(ulong ticket) { }

        /// <summary>Reports the facts about an actor that may pause or end its scene.</summary>
        Situation GetSituation(string actor) => default;

        /// <summary>Answers a condition's question about the world.</summary>
        Answer Ask(Query query) => Answer.Declined;

        /// <summary>Does something at once.</summary>
        Outcome Perform(Directive directive) => Outcome.Declined;

        /// <summary>Takes note that a scene has taken an actor, or with null has let it go.</summary>
        void Engage(string actor, Engagement? engagement) { }

        /// <summary>
        /// Says where a marker, given as <c>map.marker</c>, is in your own level. With null, the marker is where its
        /// map has it. A cutscene asks about each of its markers as it starts.
        /// </summary>
        MapPose? FindMarker(string marker) => null;
    }

    /// <summary>The facts about an actor that may pause or end its scene. By default, all are false.</summary>
    public struct Situation
    {
        /// <summary>The actor has been killed.</summary>
        public bool Dead { get; set; }

        /// <summary>The actor is absent from the world, or has not been spawned.</summary>
        public bool Disabled { get; set; }

        /// <summary>The actor attacks or is attacked.</summary>
        public bool Fighting { get; set; }

        /// <summary>The player is talking to the actor.</summary>
        public bool Talking { get; set; }

        /// <summary>The actor sees others fight.</summary>
        public bool SeesFight { get; set; }

        /// <summary>The actor's alert level is above <see cref="AlertLevel.Free"/>.</summary>
        public bool Alerted { get; set; }
    }

    /// <summary>The progress of an order.</summary>
    public readonly struct Status
    {
        internal readonly GreenroomStatus Native;

        private Status(GreenroomStatus native) => Native = native;

        /// <summary>The order is complete.</summary>
        public static Status Done => new Status(new GreenroomStatus { done = 1 });

        /// <summary>The order cannot go on for now.</summary>
        public static Status Blocked => new Status(new GreenroomStatus { blocked = 1 });

        /// <summary>
        /// The order is under way, with this much left. Its scene is <c>stalled</c> once neither figure has
        /// fallen for long.
        /// </summary>
        public static Status Running(double metres = 0, double seconds = 0) =>
            new Status(new GreenroomStatus { metres = metres, seconds = seconds });
    }

    /// <summary>
    /// Whether a stage has carried out a <see cref="Directive"/>. If it has not, an <see cref="ErrorEvent"/> says
    /// why, and play goes on. For one of the project's own commands, the command's preview runs instead.
    /// </summary>
    public readonly struct Outcome
    {
        internal readonly string? Refusal;

        private Outcome(string refusal) => Refusal = refusal;

        /// <summary>The stage has done it.</summary>
        public static Outcome Done => default;

        /// <summary>The stage does not handle this kind of directive.</summary>
        public static Outcome Declined => new Outcome("the stage does not handle this directive");

        /// <summary>The stage cannot do it, for this reason.</summary>
        public static Outcome Refused(string reason) => new Outcome(reason ?? "");
    }
}
