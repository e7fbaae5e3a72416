package dev.squirrelmq;

import org.jspecify.annotations.Nullable;

/**
 * What a webhook source answers once it has stored a message.
 *
 * @param status from 200 to 299; 200 by default
 * @param contentType plain text by default
 * @param body empty by default
 */
public record WebhookReply(Integer status, String contentType, String body) {
  /** An empty 200. */
  public static final WebhookReply DEFAULT = new WebhookReply(null, null, null);

  private static final int BODY_BYTES = 4096;

  public WebhookReply(
      @Nullable Integer status, @Nullable String contentType, @Nullable String body) {
    Rules.range("reply.status", status, 200, 299);
    Rules.label("reply.contentType", contentType);
    if (contentType != null && !contentType.matches("[!-~][ -~]*")) {
      throw Rules.broken("reply.contentType", contentType, "must be ASCII, such as text/xml");
    }
    this.status = status == null ? 200 : status;
    this.contentType = contentType == null ? Body.TEXT : contentType;
    this.body = body == null ? "" : body;
    if (!this.body.isEmpty()) {
      Rules.length("reply.body", this.body, BODY_BYTES);
      if (this.status == 204 || this.status == 205) {
        throw Rules.broken("reply.body", this.body, "must be empty with the status " + status);
      }
    }
  }
}
