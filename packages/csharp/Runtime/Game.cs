#nullable enable

using System;
using System.Collections.Generic;
using System.Threading;

namespace Greenroom
{
    /// <summary>
    /// What a <see cref="Director"/> and a <see cref="Simulation"/> have in common. A game takes one call at a time.
    /// A second call meanwhile, from its own stage or from another thread, throws an
    /// <see cref="InvalidOperationException"/>.
    /// </summary>
    public abstract class Game : IDisposable
    {
        /// <summary>How many steps make a second of play.</summary>
        public const int TicksPerSecond = Native.TicksPerSecond;

        private readonly GameHandle handle;
        private readonly StageBridge? bridge;
        /// <summary>The events that no call has returned yet, because the stage threw.</summary>
        private readonly List<GameEvent> events = new List<GameEvent>();
        private int isBusy;

        private protected Game(IntPtr game, StageBridge? bridge = null)
        {
            handle = new GameHandle(GreenroomException.Check(game));
            this.bridge = bridge;
        }

        /// <summary>How much of the next tick <see cref="Advance"/> has been given, from 0 to 1.</summary>
        public double TickFraction { get; private set; }

        /// <summary>Plays one tick, and returns its events.</summary>
        public IReadOnlyList<GameEvent> Step()
        {
            Call(PlayTick);
            return TakeEvents();
        }

        /// <summary>
        /// Lets some seconds pass, plays the ticks that fall due, and returns their events. Call it once a frame
        /// instead of <see cref="Step"/>.
        /// </summary>
        public IReadOnlyList<GameEvent> Advance(double seconds)
        {
            if (!(seconds >= 0 && seconds * TicksPerSecond <= int.MaxValue))
                throw new ArgumentOutOfRangeException(nameof(seconds), seconds, "The time is negative, or too long to play.");
            Call(game =>
            {
                var due = TickFraction + seconds * TicksPerSecond;
                TickFraction = due % 1;
                for (var ticks = (int)due; ticks > 0 && !game.IsClosed; ticks--) PlayTick(game);
            });
            return TakeEvents();
        }

        /// <summary>
        /// Gives commands in the project's language, such as <c>gold = 3; start_quest(toll)</c>. They are checked
        /// now, and run in the next step.
        /// </summary>
        public void Command(string commands) =>
            Require(game => Native.greenroom_command(game, Utf8.Encode(commands, nameof(commands))));

        /// <summary>The value of an expression in the project's language, such as <c>stage(toll)</c>.</summary>
        public Value Ask(string expression) =>
            Call(game => Data.Take(Native.greenroom_ask(game, Utf8.Encode(expression, nameof(expression))), Value.Read));

        /// <summary>The choices that wait for the player. Show them for as long as they are listed.</summary>
        public IReadOnlyList<Offer> GetOffers() => List(game => Native.greenroom_offers(game), item => new Offer(item));

        /// <summary>
        /// Picks an option in the next step. If it is not on offer by then, that step has an <see cref="ErrorEvent"/>.
        /// </summary>
        public void Choose(string scene, string option) =>
            Require(game => Native.greenroom_choose(game, Utf8.Encode(scene, nameof(scene)), Utf8.Encode(option, nameof(option))));

        /// <summary>The player's journal, oldest entry first.</summary>
        public IReadOnlyList<JournalEntry> GetJournal() =>
            List(game => Native.greenroom_journal(game), item => new JournalEntry(item));

        /// <summary>What the cutscene shows at the time that <see cref="Advance"/> has reached, or null if none is showing.</summary>
        public Frame? GetFrame() => GetFrame(TickFraction);

        /// <summary>What the cutscene shows, a fraction of a tick after the latest step, or null if none is showing.</summary>
        public Frame? GetFrame(double fraction) =>
            Call(game => Data.TakeIfAny(Native.greenroom_frame(game, fraction), data => new Frame(data)));

        /// <summary>The bytes from which the game can go on. With a director, save your stage too.</summary>
        public unsafe byte[] Save() => Call(game =>
        {
            var save = GreenroomException.Check(Native.greenroom_save(game, out var length));
            try
            {
                return new ReadOnlySpan<byte>((void*)save, checked((int)length)).ToArray();
            }
            finally
            {
                Native.greenroom_save_free(save, length);
            }
        });

        /// <summary>What the latest restore or reload has renamed, dropped or moved, because the project was patched.</summary>
        public IReadOnlyList<RestoreChange> GetRestoreReport() =>
            List(game => Native.greenroom_restore_report(game), item => new RestoreChange(item));

        /// <summary>
        /// Goes on in a changed project, and returns what it could not keep as it was. After an exception, the game
        /// plays on in the project that it had.
        /// </summary>
        public IReadOnlyList<RestoreChange> Reload(Project project) =>
            List(game => Native.greenroom_reload(game, Project.HandleOf(project)), item => new RestoreChange(item));

        /// <summary>Frees the game, without releasing its orders. A call that is under way finishes first.</summary>
        public void Dispose() => handle.Dispose();

        /// <summary>Calls the native game. An exception from the stage is thrown in place of the call's own outcome.</summary>
        private protected T Call<T>(Func<GameHandle, T> work)
        {
            if (handle.IsClosed) throw new ObjectDisposedException(this is Director ? nameof(Director) : nameof(Simulation));
            if (Interlocked.Exchange(ref isBusy, 1) == 1)
                throw new InvalidOperationException(
                    "The game is in the middle of another call. It cannot be called from its own stage, or from two threads at once.");
            try
            {
                return work(handle);
            }
            finally
            {
                var thrown = bridge?.EndCall();
                Volatile.Write(ref isBusy, 0);
                thrown?.Throw();
            }
        }

        private protected void Require(Func<GameHandle, bool> work) => Call(game => GreenroomException.Check(work(game)));

        private protected IReadOnlyList<T> List<T>(Func<GameHandle, IntPtr> work, Func<Data, T> read) =>
            Call(game => Data.Take(work(game), list => list.List(read)));

        private void Call(Action<GameHandle> work) => Call(game =>
        {
            work(game);
            return true;
        });

        private void PlayTick(GameHandle game) =>
            events.AddRange(Data.Take(Native.greenroom_step(game), list => list.List(GameEvent.Read)));

        private IReadOnlyList<GameEvent> TakeEvents()
        {
            var taken = events.ToArray();
            events.Clear();
            return taken;
        }
    }
}
