/** What a Spring application uses. The packages below this one are its wiring, and not an API. */
@NullMarked
package dev.squirrelmq.spring;

import org.jspecify.annotations.NullMarked;
