/** HTTP push: signed requests, the reading of replies, and the address guard. */
@NullMarked
package dev.squirrelmq.push;

import org.jspecify.annotations.NullMarked;
