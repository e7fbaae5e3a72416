/** Sign-in through OpenID Connect. Nimbus is loaded only on a node that has a provider. */
@NullMarked
package dev.squirrelmq.http.oidc;

import org.jspecify.annotations.NullMarked;
