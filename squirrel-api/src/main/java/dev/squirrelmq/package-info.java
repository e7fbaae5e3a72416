/** What users touch: {@link dev.squirrelmq.Squirrel} and the values that it takes and gives. */
@NullMarked
package dev.squirrelmq;

import org.jspecify.annotations.NullMarked;
