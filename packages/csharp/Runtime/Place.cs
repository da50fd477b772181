#nullable enable

namespace Greenroom
{
    /// <summary>Somewhere to go, or to look: an actor, a marker or a point.</summary>
    public abstract class Place
    {
        private protected Place() { }

        internal static Place Read(Data data)
        {
            if (data["actor"].Exists) return new ActorPlace(data["actor"].Text);
            if (data["marker"].Exists) return new MarkerPlace(data["marker"].Text);
            return new PointPlace(data["map"].Exists ? data["map"].Text : null, data["x"].Number, data["y"].Number);
        }
    }

    /// <summary>Wherever an actor is.</summary>
    public sealed class ActorPlace : Place
    {
        internal ActorPlace(string actor) => Actor = actor;

        /// <summary>The actor's id.</summary>
        public string Actor { get; }

        /// <inheritdoc/>
        public override string ToString() => Actor;
    }

    /// <summary>A marker, which <see cref="Project.FindMarker"/> finds.</summary>
    public sealed class MarkerPlace : Place
    {
        internal MarkerPlace(string marker) => Marker = marker;

        /// <summary>The marker's id, as <c>map.marker</c>.</summary>
        public string Marker { get; }

        /// <inheritdoc/>
        public override string ToString() => Marker;
    }

    /// <summary>A point.</summary>
    public sealed class PointPlace : Place
    {
        internal PointPlace(string? map, double x, double y) => (Map, X, Y) = (map, x, y);

        /// <summary>A point with no map is on the map of whatever it is compared with or given to.</summary>
        public string? Map { get; }

        /// <summary>Metres to the right.</summary>
        public double X { get; }

        /// <summary>Metres down.</summary>
        public double Y { get; }

        /// <inheritdoc/>
        public override string ToString() => Describe.Record("PointPlace", ("Map", Map), ("X", X), ("Y", Y));
    }

    public sealed partial class MapPose
    {
        /// <summary>A pose with these fields, with which a stage can answer a query.</summary>
        public MapPose(string map, double x, double y, double facing = 0, double z = 0) =>
            (Map, X, Y, Facing, Z) = (map, x, y, facing, z);
    }
}
