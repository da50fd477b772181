using System;
using System.Collections.Generic;
using UnityEngine;

namespace Greenroom.Samples
{
    /// <summary>Plays the side quest of greenroom's demo. It draws itself, so an empty scene will do.</summary>
    public class SideQuest : MonoBehaviour
    {
        [Tooltip("The file from `greenroom export compact tollgate --out tollgate.bytes`.")]
        public TextAsset export;

        private Simulation game;
        private string subtitle = "";
        private bool isTalking;
        private IReadOnlyList<Offer> offers = Array.Empty<Offer>();
        private IReadOnlyList<JournalEntry> journal = Array.Empty<JournalEntry>();

        private void Start()
        {
            if (export == null)
            {
                Debug.LogError("Drag the exported demo onto the Export field of SideQuest.");
                enabled = false;
                return;
            }
            using var project = Project.FromCompact(export.bytes);
            game = new Simulation(project);
        }

        private void Update()
        {
            foreach (var happened in game.Advance(Time.deltaTime))
            {
                switch (happened)
                {
                    case LineEvent line when line.Scene.StartsWith("yara_", StringComparison.Ordinal):
                        subtitle = $"{line.Name}: {line.Text}";
                        break;
                    case StageEvent:
                        journal = game.GetJournal();
                        break;
                    case ErrorEvent error:
                        Debug.LogError(error.Message);
                        break;
                }
            }
            offers = game.GetOffers();
            isTalking = game.Ask("playing(yara_asks) or playing(yara_hopes) or playing(yara_remembers)").Flag;
        }

        private void OnGUI()
        {
            foreach (var entry in journal) GUILayout.Label($"{entry.Title}: {entry.Text}");
            if (!isTalking)
            {
                if (GUILayout.Button("Talk to Yara")) GoAndUse("yara");
                if (GUILayout.Button("Search the nettles")) GoAndUse("tollgate.nettles");
                return;
            }
            GUILayout.Label(subtitle);
            foreach (var offer in offers)
            {
                foreach (var option in offer.Options)
                {
                    GUI.enabled = option.Available;
                    if (GUILayout.Button(option.Text)) game.Choose(offer.Scene, option.Id);
                }
            }
            GUI.enabled = true;
        }

        private void OnDestroy() => game?.Dispose();

        private void GoAndUse(string target) => game.Command($"teleport(player, {target}); interact({target})");
    }
}
