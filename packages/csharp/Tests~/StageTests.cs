using System;
using System.Linq;
using System.Runtime.CompilerServices;

namespace Greenroom.Tests
{
    /// <summary>What passes between a director and a stage.</summary>
    static class StageTests
    {
        public static void EachKindOfAnswerReachesTheDirector()
        {
            var stage = new Recorder();
            using var director = new Director(Demo.Project, stage);
            void Asks(string expression, Answer answer, string value, string query)
            {
                stage.Answers = _ => answer;
                Check.Equal(value, director.Ask(expression).ToString());
                Check.Has(stage.Calls, query);
            }
            Asks("in_map(yara, road)", true, "true", "InMapQuery { Actor = yara, Map = road }");
            Asks("in_group(yara, 'Wächter 🛡')", false, "false", "Group = Wächter 🛡 }");
            Asks("hour()", 0, "0", "HourQuery");
            Asks("distance(yara, tollgate.gate)", 2.5, "2.5", "DistanceQuery { From = yara, To = tollgate.gate }");
            Asks("alert_level(bram)", AlertLevel.LightAlert, "light_alert", "AlertLevelQuery { Actor = bram }");
            Asks("awareness(bram, player)", Awareness.Lost, "lost", "AwarenessQuery { Observer = bram, Target = player }");
            Asks("has_ghost(bram)", Answer.Pose(null), "false", "GhostQuery");
            Asks("has_item(yara, 'ring')", true, "true", "CustomQuery { Name = has_item, Values = [yara, ring], Returns = Flag }");

            stage.Answers = _ => new MapPose("road", 1.5, -2, 90);
            director.Play("teleport(yara, ghost(bram))");
            Check.Has(stage.Calls, "TeleportDirective { Actor = yara, To = PointPlace { Map = road, X = 1.5, Y = -2 } }");
            stage.Answers = _ => Answer.Declined;
            Check.Refused(ErrorKind.Code, "no answer", () => director.Ask("hour()"));
        }

        public static void AnAnswerOfTheWrongKindThrows()
        {
            using var director = new Director(Demo.Project, new Recorder { Answers = _ => 3 });
            var error = Check.Throws<InvalidOperationException>(() => director.Ask("asleep(yara)"));
            Check.Equal("AsleepQuery { Actor = yara } needs an Answer.Flag, not an Answer.Number.", error.Message);
        }

        public static void ARefusalBecomesAnErrorEvent()
        {
            var stage = new Recorder { Outcome = Outcome.Refused("Tür klemmt") };
            using var director = new Director(Demo.Project, stage);
            Check.Has(director.Play("set_alert(bram, danger)").OfType<ErrorEvent>(), "Tür klemmt");
            Check.Has(stage.Calls, "SetAlertDirective { Actor = bram, Level = Danger }");
        }

        public static void APackageIsOrderedHeldAndReleasedByItsTicket()
        {
            var stage = new Recorder { Status = Status.Running(metres: 4) };
            using var director = new Director(Demo.Project, stage);
            director.Play("start_quest(toll)", 10);
            Check.Has(stage.Calls, "engage osk Engagement { IgnoresAlerts = False }");
            var orders = stage.Calls.OfType<Order>().ToList();
            var walk = orders.FindIndex(order => order is PackageOrder { Actor: "osk", Package: TravelPackage { To: MarkerPlace { Marker: "tollgate.stop_line" }, Run: false } });
            var ticket = (1UL << 63) + (ulong)walk + 1;
            Check.That(orders.Any(order => order is SayOrder { Gaze: { At: ActorPlace { Actor: "osk" }, Face: true } }), "the guard looks at the carter");
            Check.That(director.Ask("in_phase(the_toll.approach)").Flag, "the scene waits for the walk");

            stage.Situations = actor => new Situation { Talking = actor == "osk" };
            Check.Has(director.Step(), "ScenePausedEvent { Scene = the_toll, Reason = Dialogue }");
            Check.Has(stage.Calls, $"hold {ticket} True");
            (stage.Situations, stage.Status) = (_ => default, Status.Done);
            director.Advance(1);
            Check.Has(stage.Calls, $"hold {ticket} False");
            Check.Has(stage.Calls, $"release {ticket}");

            stage.Situations = actor => new Situation { Dead = actor == "osk" };
            Check.Has(director.Step(), "SceneEndedEvent { Scene = the_toll, Reason = Death }");
            Check.Has(stage.Calls, "engage osk null");
        }

        public static void AnExceptionFromAnyCallbackIsThrownByTheCallAndLosesNoEvent()
        {
            foreach (var call in new[] { "situation", "HourQuery", "SneakDirective", "PackageOrder", "SayOrder", "status", "hold", "release", "engage", "marker" })
            {
                var (stage, thrown, caught) = (new Recorder { Status = Status.Blocked }, new FormatException(call), 0);
                stage.OnCall = made =>
                {
                    if (!$"{made}".StartsWith(call)) return;
                    stage.OnCall = _ => { };
                    throw thrown;
                };
                using var director = new Director(Demo.Project, stage);
                director.Command("start_quest(toll); sneak(player, true)");
                director.Command("print(hour())");
                var events = Enumerable.Range(0, 600).SelectMany(tick =>
                {
                    stage.Situations = _ => new Situation { Talking = tick == 5 };
                    if (tick == 10) stage.Status = Status.Done;
                    if (tick == 590) director.Command("play_cutscene(gate_opens)");
                    try { return director.Step(); }
                    catch (FormatException exception)
                    {
                        Check.Equal(thrown, exception);
                        Check.Has(new[] { exception.StackTrace }, nameof(Recorder));
                        caught++;
                        return Array.Empty<GameEvent>();
                    }
                }).ToList();
                Check.Equal((call, 1), (call, caught));
                Check.Equal(1, events.Count(it => it is SceneStartedEvent { Scene: "the_toll", Tick: 0 }));
                Check.Has(events, "SceneEndedEvent { Scene = the_toll, Reason = Completed }");
                Check.That(!stage.Calls.Any(made => $"{made}".Contains($"{ulong.MaxValue}")), "the stage got a ticket that it never gave");
            }
        }

        public static void AStageThatCallsItsDirectorGetsAnException()
        {
            var stage = new Recorder();
            using var director = new Director(Demo.Project, stage);
            stage.OnCall = _ => director.Command("gold = 1");
            Check.Has(new[] { Check.Throws<InvalidOperationException>(() => director.Ask("hour()")).Message }, "its own stage");
            stage.OnCall = _ => { };
            director.Step();
            Check.Equal(12.0, director.Ask("gold").Number);
        }

        public static void AStageMayDisposeItsDirector()
        {
            var stage = new Recorder();
            var director = new Director(Demo.Project, stage);
            stage.OnCall = _ => director.Dispose();
            Check.Has(director.Play("start_quest(toll)", 1), "LineEvent");
            Check.Throws<ObjectDisposedException>(() => director.Step());
        }

        public static void AStageLivesAsLongAsItsDirectorAndNoLonger()
        {
            [MethodImpl(MethodImplOptions.NoInlining)]
            static WeakReference PlayAndForget()
            {
                var stage = new Recorder();
                var director = new Director(Demo.Project, stage);
                stage.OnCall = _ =>
                {
                    GC.Collect();
                    GC.WaitForPendingFinalizers();
                    GC.KeepAlive(director);
                };
                Check.Has(director.Play("start_quest(toll)"), "LineEvent");
                return new WeakReference(stage);
            }
            var forgotten = PlayAndForget();
            GC.Collect();
            GC.WaitForPendingFinalizers();
            Check.That(!forgotten.IsAlive, "the stage was kept");
        }

        public static void TheDirectorHearsThatThePlayerHasLeft()
        {
            var stage = new Recorder { Status = Status.Blocked, Answers = query => query is InMapQuery ? true : Answer.Declined };
            using var director = new Director(Demo.Project, stage);
            Check.Equal(false, director.IsComplexScene);
            director.Play("start_quest(toll); complex_scene(true)");
            Check.Equal(true, director.IsComplexScene);
            director.PlayerLeft("tollgate");
            Check.Has(stage.Calls, "InMapQuery { Actor = bram, Map = tollgate }");
            Check.Refused(ErrorKind.Argument, "moon", () => director.PlayerLeft("moon"));
        }
    }
}
