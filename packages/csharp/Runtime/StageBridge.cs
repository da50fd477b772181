#nullable enable

using System;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;

namespace Greenroom
{
    /// <summary>
    /// Passes the native library's calls on to an <see cref="IStage"/>. The callbacks are static, so that they can
    /// be compiled ahead of time. Each catches everything, because an exception must not cross the native frames.
    /// </summary>
    internal sealed unsafe class StageBridge
    {
        /// <summary>The ticket of an order for which the stage threw. The stage never sees this ticket.</summary>
        private const ulong Failed = ulong.MaxValue;

        // These fields keep the delegates alive for as long as the native library may call them.
        private static readonly GreenroomStage.Situation SituationCallback = OnSituation;
        private static readonly GreenroomStage.Ask AskCallback = OnAsk;
        private static readonly GreenroomStage.Perform PerformCallback = OnPerform;
        private static readonly GreenroomStage.Order OrderCallback = OnOrder;
        private static readonly GreenroomStage.Status StatusCallback = OnStatus;
        private static readonly GreenroomStage.Hold HoldCallback = OnHold;
        private static readonly GreenroomStage.Release ReleaseCallback = OnRelease;
        private static readonly GreenroomStage.Engage EngageCallback = OnEngage;
        private static readonly GreenroomStage.Marker MarkerCallback = OnMarker;

        private readonly IStage stage;
        private readonly Pins texts = new Pins();
        private GCHandle self;
        private ExceptionDispatchInfo? thrown;

        public StageBridge(IStage stage)
        {
            this.stage = stage ?? throw new ArgumentNullException(nameof(stage));
            // A strong handle would keep a stage that refers to its director from ever being collected.
            self = GCHandle.Alloc(this, GCHandleType.Weak);
        }

        ~StageBridge()
        {
            if (self.IsAllocated) self.Free();
        }

        public GreenroomStage Callbacks => new GreenroomStage
        {
            size = (UIntPtr)sizeof(GreenroomStage),
            user = GCHandle.ToIntPtr(self),
            situation = Marshal.GetFunctionPointerForDelegate(SituationCallback),
            ask = Marshal.GetFunctionPointerForDelegate(AskCallback),
            perform = Marshal.GetFunctionPointerForDelegate(PerformCallback),
            order = Marshal.GetFunctionPointerForDelegate(OrderCallback),
            status = Marshal.GetFunctionPointerForDelegate(StatusCallback),
            hold = Marshal.GetFunctionPointerForDelegate(HoldCallback),
            release = Marshal.GetFunctionPointerForDelegate(ReleaseCallback),
            engage = Marshal.GetFunctionPointerForDelegate(EngageCallback),
            marker = Marshal.GetFunctionPointerForDelegate(MarkerCallback),
        };

        /// <summary>Ends a call into the native library, and returns the first exception that the stage threw in it.</summary>
        public ExceptionDispatchInfo? EndCall()
        {
            texts.Dispose();
            var first = thrown;
            thrown = null;
            return first;
        }

        // The game that is being called refers to its bridge, so the weak handle has a target.
        private static StageBridge Of(IntPtr user) => (StageBridge)GCHandle.FromIntPtr(user).Target!;

        private static byte Byte(bool flag) => flag ? (byte)1 : (byte)0;

        private void Keep(Exception exception) => thrown ??= ExceptionDispatchInfo.Capture(exception);

        private void Write(MapPose pose, GreenroomAnswer* result)
        {
            result->map = texts.Add(pose.Map, nameof(pose.Map));
            result->x = pose.X;
            result->y = pose.Y;
            result->z = pose.Z;
            result->facing = pose.Facing;
        }

        [MonoPInvokeCallback(typeof(GreenroomStage.Situation))]
        private static void OnSituation(IntPtr user, IntPtr actor, GreenroomSituation* result)
        {
            try
            {
                var situation = Of(user).stage.GetSituation(Utf8.Decode(actor));
                result->dead = Byte(situation.Dead);
                result->disabled = Byte(situation.Disabled);
                result->fighting = Byte(situation.Fighting);
                result->talking = Byte(situation.Talking);
                result->sees_fight = Byte(situation.SeesFight);
                result->alerted = Byte(situation.Alerted);
            }
            catch (Exception exception) { Of(user).Keep(exception); }
        }

        [MonoPInvokeCallback(typeof(GreenroomStage.Ask))]
        private static byte OnAsk(IntPtr user, IntPtr data, GreenroomAnswer* result)
        {
            var bridge = Of(user);
            try
            {
                var query = Query.Read(new Data(data));
                var answer = bridge.stage.Ask(query);
                if (answer.Kind == AnswerKind.Declined) return 0;
                // The native library would take an answer of another kind for false or 0.
                if (query.Needs is AnswerKind needed && answer.Kind != needed)
                    throw new InvalidOperationException($"{query} needs an Answer.{needed}, not an Answer.{answer.Kind}.");
                result->flag = Byte(answer.Amount != 0);
                result->number = answer.Amount;
                if (answer.Word != null) result->word = bridge.texts.Add(answer.Word, nameof(answer));
                if (answer.Where != null) bridge.Write(answer.Where, result);
                return 1;
            }
            catch (Exception exception)
            {
                bridge.Keep(exception);
                return 0;
            }
        }

        [MonoPInvokeCallback(typeof(GreenroomStage.Perform))]
        private static IntPtr OnPerform(IntPtr user, IntPtr directive)
        {
            var bridge = Of(user);
            try
            {
                var reason = bridge.stage.Perform(Directive.Read(new Data(directive))).Refusal;
                return reason == null ? IntPtr.Zero : bridge.texts.Add(reason, nameof(reason));
            }
            catch (Exception exception)
            {
                bridge.Keep(exception);
                return bridge.texts.Add("the stage threw an exception", nameof(exception));
            }
        }

        [MonoPInvokeCallback(typeof(GreenroomStage.Order))]
        private static ulong OnOrder(IntPtr user, IntPtr order)
        {
            try
            {
                var ticket = Of(user).stage.Begin(Order.Read(new Data(order)));
                return ticket != Failed ? ticket : throw new InvalidOperationException("A ticket cannot be ulong.MaxValue.");
            }
            catch (Exception exception)
            {
                Of(user).Keep(exception);
                return Failed;
            }
        }

        [MonoPInvokeCallback(typeof(GreenroomStage.Status))]
        private static void OnStatus(IntPtr user, ulong ticket, GreenroomStatus* result)
        {
            try { *result = (ticket == Failed ? Status.Done : Of(user).stage.GetStatus(ticket)).Native; }
            catch (Exception exception) { Of(user).Keep(exception); }
        }

        [MonoPInvokeCallback(typeof(GreenroomStage.Hold))]
        private static void OnHold(IntPtr user, ulong ticket, byte held)
        {
            try { if (ticket != Failed) Of(user).stage.Hold(ticket, held != 0); }
            catch (Exception exception) { Of(user).Keep(exception); }
        }

        [MonoPInvokeCallback(typeof(GreenroomStage.Release))]
        private static void OnRelease(IntPtr user, ulong ticket)
        {
            try { if (ticket != Failed) Of(user).stage.Release(ticket); }
            catch (Exception exception) { Of(user).Keep(exception); }
        }

        [MonoPInvokeCallback(typeof(GreenroomStage.Engage))]
        private static void OnEngage(IntPtr user, IntPtr actor, IntPtr engagement)
        {
            try
            {
                var data = new Data(engagement);
                Of(user).stage.Engage(Utf8.Decode(actor), data.Exists ? new Engagement(data) : null);
            }
            catch (Exception exception) { Of(user).Keep(exception); }
        }

        [MonoPInvokeCallback(typeof(GreenroomStage.Marker))]
        private static byte OnMarker(IntPtr user, IntPtr marker, GreenroomAnswer* result)
        {
            var bridge = Of(user);
            try
            {
                var pose = bridge.stage.FindMarker(Utf8.Decode(marker));
                if (pose != null) bridge.Write(pose, result);
                return Byte(pose != null);
            }
            catch (Exception exception)
            {
                bridge.Keep(exception);
                return 0;
            }
        }
    }

    /// <summary>Marks a callback for Mono and IL2CPP, which know this attribute by its name alone.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type signature) { }
    }
}
