/** Cron expressions by Spring's rules, in a time zone. */
@NullMarked
package dev.squirrelmq.cron;

import org.jspecify.annotations.NullMarked;
