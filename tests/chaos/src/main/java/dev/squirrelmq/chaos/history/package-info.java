/** What clients and receivers saw during a run, and the rules that it must obey. */
@NullMarked
package dev.squirrelmq.chaos.history;

import org.jspecify.annotations.NullMarked;
