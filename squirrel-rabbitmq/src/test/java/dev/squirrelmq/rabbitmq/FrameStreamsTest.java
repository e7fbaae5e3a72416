package dev.squirrelmq.rabbitmq;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.rabbitmq.client.AMQP;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.net.SocketTimeoutException;
import org.junit.jupiter.api.Test;

class FrameStreamsTest {
  @Test
  void aClientThatBuffersStillSeesEachMessageWithItsOwnProperties() throws IOException {
    InboundFrames inbound = new InboundFrames(stream(header("first"), header("second")), 10);
    DataInputStream client = new DataInputStream(new BufferedInputStream(inbound));

    for (String id : new String[] {"first", "second"}) {
      assertThat(AmqpFrame.read(client).properties().bytes()).containsOnly(0);
      assertThat(inbound.properties().get(RawProperties.Property.MESSAGE_ID)).isEqualTo(id);
    }
  }

  @Test
  void aTimeoutCountsAsSilenceOnlyBetweenFrames() {
    InputStream silent =
        new InputStream() {
          @Override
          public int read() throws IOException {
            throw new SocketTimeoutException();
          }

          @Override
          public int read(byte[] into, int offset, int length) throws IOException {
            return read();
          }
        };
    InputStream begun = new ByteArrayInputStream(new byte[] {AMQP.FRAME_METHOD, 0});

    assertThatThrownBy(new InboundFrames(silent, 10)::read)
        .isInstanceOf(SocketTimeoutException.class);
    assertThatThrownBy(new InboundFrames(new SequenceInputStream(begun, silent), 10)::read)
        .isExactlyInstanceOf(IOException.class);
  }

  @Test
  void anotherProtocolIsNamedAsSuch() {
    InputStream http = new ByteArrayInputStream("HTTP/1.1 400 Bad Request".getBytes(US_ASCII));

    assertThatThrownBy(new InboundFrames(http, 10)::read).hasMessageContaining("does not speak");
  }

  @Test
  void theClientsFramesPassUnchangedHoweverTheyAreSplit() throws IOException {
    ByteArrayOutputStream given = new ByteArrayOutputStream();
    given.write(new byte[] {'A', 'M', 'Q', 'P', 0, 0, 9, 1});
    stream(AmqpFrame.HEARTBEAT, new AmqpFrame(AMQP.FRAME_METHOD, 3, new byte[300]))
        .transferTo(given);
    ByteArrayOutputStream socket = new ByteArrayOutputStream();
    OutboundFrames outbound = new OutboundFrames(socket);

    for (byte b : given.toByteArray()) {
      outbound.write(b);
    }
    outbound.flush();

    assertThat(socket.toByteArray()).isEqualTo(given.toByteArray());
  }

  private static AmqpFrame header(String messageId) {
    RawProperties properties = new RawProperties();
    properties.set(RawProperties.Property.MESSAGE_ID, messageId);
    return AmqpFrame.contentHeader(1, 0, properties.bytes());
  }

  private static InputStream stream(AmqpFrame... frames) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    for (AmqpFrame frame : frames) {
      bytes.writeBytes(frame.encode().array());
    }
    return new ByteArrayInputStream(bytes.toByteArray());
  }
}
