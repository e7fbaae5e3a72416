package dev.squirrelmq.cli.adopt;

import java.util.List;

/**
 * The steps of a switch or an undo. After each of them, every message still has a way to its
 * queues, so the script can stop anywhere.
 *
 * @param warnings what the user should know before agreeing
 */
public record SwitchScript(List<SwitchStep> steps, List<String> warnings) {}
