#nullable enable

using System;

namespace Greenroom
{
    /// <summary>Something that has happened in a step. Each kind is a subclass, such as <see cref="LineEvent"/>.</summary>
    public abstract partial class GameEvent
    {
        private protected GameEvent(Data data)
        {
            Tick = (int)Math.Round(data["t"].Number * Game.TicksPerSecond);
            Instance = data["instance"].Exists ? data["instance"].Integer : (int?)null;
        }

        /// <summary>The tick at which the event happened. The first step plays tick 0.</summary>
        public int Tick { get; }

        /// <summary>For a quest that has several instances, and its scenes: the instance's number, from 1.</summary>
        public int? Instance { get; }
    }
}
