#include "fuzzers/execute/device_protocol.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <sys/socket.h>

enum { MAX_MESSAGE_WORDS = 1 << 27 };

void sf_message_put(struct sf_message *message, uint32_t word)
{
    sf_vec_push(message->arena, &message->words, word);
}

void sf_message_put_wide(struct sf_message *message, uint64_t value)
{
    sf_message_put(message, (uint32_t)value);
    sf_message_put(message, (uint32_t)(value >> 32));
}

static void put_record(struct sf_message *message, const void *record, size_t size)
{
    sf_message_put_bytes(message, (struct sf_bytes){record, size});
}

void sf_message_put_bytes(struct sf_message *message, struct sf_bytes bytes)
{
    uint32_t count = (uint32_t)((bytes.size + 3) / 4);

    sf_message_put(message, (uint32_t)bytes.size);
    if (!count)
        return;
    sf_vec_reserve(message->arena, &message->words, count);
    message->words.data[message->words.count + count - 1] = 0;
    memcpy(message->words.data + message->words.count, bytes.data, bytes.size);
    message->words.count += count;
}

void sf_message_put_launch(struct sf_message *message, const struct sf_launch *launch)
{
    sf_vec_append(message->arena, &message->words, launch->groups, 3);
    sf_message_put_bytes(message, sf_bytes_of(launch->entry_point ? launch->entry_point : ""));
    sf_message_put(message, launch->entry_point != NULL);
    sf_message_put(message, launch->stage);
    sf_message_put(message, launch->subgroup_size);
    sf_message_put(message, launch->buffers.count);
    sf_vec_for (buffer, &launch->buffers) {
        const uint32_t place[] = {buffer->kind, buffer->set, buffer->binding, buffer->element};

        sf_vec_append(message->arena, &message->words, place, SF_COUNT(place));
        sf_message_put_wide(message, buffer->address);
        put_record(message, &buffer->shape, sizeof buffer->shape);
        put_record(message, &buffer->sampler, sizeof buffer->sampler);
        put_record(message, buffer->data, buffer->size);
    }
    sf_message_put(message, launch->specializations.count);
    sf_vec_for (specialization, &launch->specializations) {
        sf_message_put(message, specialization->id);
        sf_message_put_wide(message, specialization->bits);
    }
}

void sf_message_put_info(struct sf_message *message, const struct sf_device_info *info)
{
    sf_message_put_bytes(message, sf_bytes_of(info->name));
    sf_message_put_bytes(message, sf_bytes_of(info->driver));
    sf_message_put(message, info->api_version);
    sf_message_put(message, info->loop_limit);
    sf_message_put(message, info->subgroup_size);
    sf_message_put(message, info->shows_nir);
    sf_message_put(message, info->capabilities.count);
    sf_vec_append(message->arena, &message->words, info->capabilities.data, info->capabilities.count);
}

void sf_message_put_report(struct sf_message *message, const struct sf_pipeline_report *report)
{
    put_record(message, &report->waves, sizeof report->waves);
    put_record(message, &report->dispatch, sizeof report->dispatch);
    sf_message_put_bytes(message, sf_bytes_of(report->no_kernel ? report->no_kernel : ""));
    sf_message_put_bytes(message, sf_bytes_of(report->descriptors ? report->descriptors : ""));
    sf_message_put(message, report->nir.count);
    sf_vec_for (print, &report->nir)
        sf_message_put_bytes(message, *print);
}

static uint32_t words_left(const struct sf_message *message)
{
    return message->words.count - message->taken;
}

uint32_t sf_message_take(struct sf_message *message)
{
    return words_left(message) ? message->words.data[message->taken++] : 0;
}

uint64_t sf_message_take_wide(struct sf_message *message)
{
    uint32_t low = sf_message_take(message);

    return sf_pair(sf_message_take(message), low);
}

struct sf_bytes sf_message_take_bytes(struct sf_message *message)
{
    size_t size = sf_message_take(message);

    if (size == 0 || (size + 3) / 4 > words_left(message))
        return sf_bytes_of("");

    const uint32_t *start = message->words.data + message->taken;

    message->taken += (uint32_t)((size + 3) / 4);
    return (struct sf_bytes){(const uint8_t *)start, size};
}

const char *sf_message_take_string(struct sf_message *message)
{
    return (const char *)sf_copy_bytes(message->arena, sf_message_take_bytes(message)).data;
}

static void take_record(struct sf_message *message, void *record, size_t size)
{
    struct sf_bytes bytes = sf_message_take_bytes(message);

    memcpy(record, bytes.data, SF_MIN(bytes.size, size));
}

struct sf_launch sf_message_take_launch(struct sf_message *message)
{
    struct sf_launch launch = {0};

    for (unsigned axis = 0; axis < 3; axis++)
        launch.groups[axis] = sf_message_take(message);
    launch.entry_point = sf_message_take_string(message);
    if (!sf_message_take(message))
        launch.entry_point = NULL;
    launch.stage = sf_message_take(message);
    launch.subgroup_size = sf_message_take(message);
    for (uint32_t count = sf_message_take(message); count && words_left(message); count--) {
        struct sf_buffer buffer = {.kind = sf_message_take(message)};

        buffer.set = sf_message_take(message);
        buffer.binding = sf_message_take(message);
        buffer.element = sf_message_take(message);
        buffer.address = sf_message_take_wide(message);
        take_record(message, &buffer.shape, sizeof buffer.shape);
        take_record(message, &buffer.sampler, sizeof buffer.sampler);

        struct sf_bytes data = sf_message_take_bytes(message);

        buffer.data = sf_copy(message->arena, data.data, data.size);
        buffer.size = (uint32_t)data.size;
        sf_vec_push(message->arena, &launch.buffers, buffer);
    }
    for (uint32_t count = sf_message_take(message); count && words_left(message); count--) {
        struct sf_specialization specialization = {.id = sf_message_take(message)};

        specialization.bits = sf_message_take_wide(message);
        sf_vec_push(message->arena, &launch.specializations, specialization);
    }
    return launch;
}

struct sf_device_info sf_message_take_info(struct sf_message *message)
{
    struct sf_device_info info = {.name = sf_message_take_string(message)};

    info.driver = sf_message_take_string(message);
    info.api_version = sf_message_take(message);
    info.loop_limit = sf_message_take(message);
    info.subgroup_size = sf_message_take(message);
    info.shows_nir = sf_message_take(message);
    for (uint32_t count = sf_message_take(message); count && words_left(message); count--)
        sf_vec_push(message->arena, &info.capabilities, sf_message_take(message));
    return info;
}

struct sf_pipeline_report sf_message_take_report(struct sf_message *message)
{
    struct sf_pipeline_report report = {0};

    take_record(message, &report.waves, sizeof report.waves);
    take_record(message, &report.dispatch, sizeof report.dispatch);

    const char *no_kernel = sf_message_take_string(message);

    report.no_kernel = *no_kernel ? no_kernel : NULL;
    report.descriptors = sf_message_take_string(message);
    for (uint32_t count = sf_message_take(message); count && words_left(message); count--)
        sf_vec_push(message->arena, &report.nir, sf_copy_bytes(message->arena, sf_message_take_bytes(message)));
    return report;
}

static enum sf_transfer transfer(int socket, short direction, void *data, size_t size, double timeout)
{
    int milliseconds = timeout < 0 ? -1 : (int)SF_MIN(timeout * 1000 + 1, INT_MAX);

    for (char *next = data; size;) {
        struct pollfd peer = {.fd = socket, .events = direction};

        if (poll(&peer, 1, milliseconds) == 0)
            return SF_PEER_SILENT;

        ssize_t moved = direction == POLLIN ? recv(socket, next, size, MSG_DONTWAIT)
                                            : send(socket, next, size, MSG_DONTWAIT | MSG_NOSIGNAL);

        if (moved < 0 && (errno == EINTR || errno == EAGAIN))
            continue;
        if (moved <= 0)
            return SF_PEER_GONE;
        next += moved;
        size -= (size_t)moved;
    }
    return SF_TRANSFERRED;
}

enum sf_transfer sf_message_send(int socket, const struct sf_message *message, double timeout)
{
    uint32_t count = message->words.count;
    enum sf_transfer outcome = transfer(socket, POLLOUT, &count, sizeof count, timeout);

    return outcome != SF_TRANSFERRED ? outcome
                                     : transfer(socket, POLLOUT, message->words.data, (size_t)count * 4, timeout);
}

enum sf_transfer sf_message_receive(int socket, struct sf_message *message, double timeout)
{
    uint32_t count = 0;
    enum sf_transfer outcome = transfer(socket, POLLIN, &count, sizeof count, timeout);

    if (outcome != SF_TRANSFERRED)
        return outcome;
    if (count > MAX_MESSAGE_WORDS)
        return SF_PEER_GONE;
    sf_vec_reserve(message->arena, &message->words, count);
    message->words.count = count;
    return transfer(socket, POLLIN, message->words.data, (size_t)count * 4, timeout);
}
