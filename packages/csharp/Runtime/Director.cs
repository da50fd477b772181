#nullable enable

using System;
using System.Collections.Generic;
using System.Linq;

namespace Greenroom
{
    /// <summary>
    /// Plays a project's scenes, quests and cutscenes on your <see cref="IStage"/>. If the stage throws, the call
    /// that led to it runs to its end, and then throws that exception.
    /// </summary>
    public sealed class Director : Game
    {
        /// <summary>Starts a new game. The same seed, commands and answers give the same run.</summary>
        public Director(Project project, IStage stage, ulong seed = 0) : this(project, new StageBridge(stage), seed) { }

        private Director(Project project, StageBridge bridge, ulong seed) : base(Start(project, bridge.Callbacks, seed), bridge) { }

        private Director(IntPtr game, StageBridge bridge) : base(game, bridge) { }

        /// <summary>Whether <c>complex_scene</c> is on, under which your actors should start no random conversation.</summary>
        public bool IsComplexScene => Call(game =>
        {
            var isOn = Native.greenroom_is_complex_scene(game);
            GreenroomException.Check(Native.greenroom_last_error() == IntPtr.Zero);
            return isOn;
        });

        /// <summary>
        /// Goes on from a director's <see cref="Game.Save"/>. Restore your stage too, with what each ticket stands
        /// for, since no order is given again.
        /// </summary>
        public static unsafe Director Restore(Project project, IStage stage, ReadOnlySpan<byte> save)
        {
            var bridge = new StageBridge(stage);
            var callbacks = bridge.Callbacks;
            fixed (byte* bytes = save)
                return new Director(
                    Native.greenroom_director_restore(Project.HandleOf(project), &callbacks, bytes, (UIntPtr)save.Length), bridge);
        }

        /// <summary>
        /// Tells the director that the player has gone indoors from a map, or outdoors from it. The stage must
        /// answer <see cref="InMapQuery"/>.
        /// </summary>
        public void PlayerLeft(string map) => Require(game => Native.greenroom_player_left(game, Utf8.Encode(map, nameof(map))));

        private static unsafe IntPtr Start(Project project, GreenroomStage callbacks, ulong seed) =>
            Native.greenroom_director_new(Project.HandleOf(project), &callbacks, seed);
    }
}
