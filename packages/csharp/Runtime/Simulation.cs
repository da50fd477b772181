#nullable enable

using System;
using System.Collections.Generic;

namespace Greenroom
{
    /// <summary>Plays a project in the world of the editor's preview. Your game draws the actors and plays the sounds.</summary>
    public sealed class Simulation : Game
    {
        /// <summary>Starts a new game at an hour from 0 to 24. The same seed and commands give the same run.</summary>
        public Simulation(Project project, ulong seed = 0, double hour = 8)
            : base(Native.greenroom_simulation_new(Project.HandleOf(project), seed, hour)) { }

        private Simulation(IntPtr game) : base(game) { }

        /// <summary>Goes on from a simulation's <see cref="Game.Save"/>.</summary>
        public static unsafe Simulation Restore(Project project, ReadOnlySpan<byte> save)
        {
            fixed (byte* bytes = save)
                return new Simulation(Native.greenroom_simulation_restore(Project.HandleOf(project), bytes, (UIntPtr)save.Length));
        }

        /// <summary>The actors who are not shrunk.</summary>
        public IReadOnlyList<Actor> GetActors() => List(game => Native.greenroom_actors(game), item => new Actor(item));

        /// <summary>Any one actor, or null if there is none of this id.</summary>
        public Actor? FindActor(string id) =>
            Call(game => Data.TakeIfAny(Native.greenroom_actor(game, Utf8.Encode(id, nameof(id))), data => new Actor(data)));

        /// <summary>The voices and sounds that are playing.</summary>
        public IReadOnlyList<Sound> GetSounds() => List(game => Native.greenroom_sounds(game), item => new Sound(item));
    }
}
