/** The third party's program. It uses no Squirrel library, only a URL and a token. */
@NullMarked
package dev.squirrelmq.examples.partner.carrier;

import org.jspecify.annotations.NullMarked;
