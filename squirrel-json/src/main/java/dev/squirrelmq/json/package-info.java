/** The API's types as JSON, for the server, the store and the client alike. */
@NullMarked
package dev.squirrelmq.json;

import org.jspecify.annotations.NullMarked;
