#nullable enable

using System;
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

        /// <summary>
        /// Adds one of your own actors, who need not be on any map. With no name, the actor goes by the name of its
        /// role. An actor that has this id already gets the name, and is back if it was removed.
        /// </summary>
        public void AddActor(string id, string? name = null) =>
            Require(game => Native.greenroom_add_actor(game, Utf8.Encode(id, nameof(id)), Utf8.EncodeIfAny(name, nameof(name))));

        /// <summary>Removes an actor, who counts as disabled from now on.</summary>
        public void RemoveActor(string id) => Require(game => Native.greenroom_remove_actor(game, Utf8.Encode(id, nameof(id))));

        /// <summary>
        /// Has an actor play a role each time that its scene starts from now on. With null, the role has the actor or
        /// the alias that the scene names.
        /// </summary>
        public void Cast(string scene, string role, string? actor) => Require(game => Native.greenroom_cast(
            game, Utf8.Encode(scene, nameof(scene)), Utf8.Encode(role, nameof(role)), Utf8.EncodeIfAny(actor, nameof(actor))));

        /// <summary>Starts a quest in the next step, with these actors in these aliases. The others are filled as usual.</summary>
        public void StartQuest(string quest, params (string Alias, string Actor)[] aliases) => Require(game =>
        {
            if (aliases == null) throw new ArgumentNullException(nameof(aliases));
            using var pins = new Pins();
            var names = aliases.Select(pair => pins.Add(pair.Alias, nameof(aliases))).ToArray();
            var actors = aliases.Select(pair => pins.Add(pair.Actor, nameof(aliases))).ToArray();
            return Native.greenroom_start_quest(game, Utf8.Encode(quest, nameof(quest)), names, actors, (UIntPtr)names.Length);
        });

        /// <summary>Fills an alias of a running quest in the next step. Null empties it.</summary>
        public void FillAlias(string quest, string alias, string? actor) => Require(game => Native.greenroom_fill_alias(
            game, Utf8.Encode(quest, nameof(quest)), Utf8.Encode(alias, nameof(alias)), Utf8.EncodeIfAny(actor, nameof(actor))));

        /// <summary>
        /// Leaves it to your stage to end the lines of scenes. A line then lasts until <see cref="IStage.GetStatus"/>
        /// of its ticket is done. A cutscene's subtitles keep to its timeline.
        /// </summary>
        public void LetStageEndLines(bool on = true) => Require(game => Native.greenroom_let_stage_end_lines(game, on));

        private static unsafe IntPtr Start(Project project, GreenroomStage callbacks, ulong seed) =>
            Native.greenroom_director_new(Project.HandleOf(project), &callbacks, seed);
    }
}
