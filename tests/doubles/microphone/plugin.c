// An ALSA capture device that plays a file of 16-bit samples over and over, at a sound card's pace.
// ALSA's own `file` plug-in has no clock, so a minute of it passes at once.

#define PIC
#include <alsa/asoundlib.h>
#include <alsa/pcm_external.h>
#include <sys/stat.h>
#include <sys/timerfd.h>

enum { TICKS_PER_SECOND = 100 };

typedef struct {
  snd_pcm_ioplug_t io;
  FILE *samples;
  long speed;
  uint64_t ticks;
} Microphone;

static int start(snd_pcm_ioplug_t *io) {
  struct timespec tick = {.tv_nsec = 1000000000 / TICKS_PER_SECOND};
  return timerfd_settime(io->poll_fd, 0, &(struct itimerspec){tick, tick}, NULL);
}

static int stop(snd_pcm_ioplug_t *io) {
  return timerfd_settime(io->poll_fd, 0, &(struct itimerspec){0}, NULL);
}

static int poll_revents(snd_pcm_ioplug_t *io, struct pollfd *fds, unsigned count, unsigned short *events) {
  Microphone *self = io->private_data;
  uint64_t ticks;
  if (read(io->poll_fd, &ticks, sizeof ticks) == sizeof ticks) self->ticks += ticks;
  // Without its file it is unplugged.
  struct stat file;
  *events = fstat(fileno(self->samples), &file) == 0 && file.st_nlink > 0 ? fds->revents : POLLHUP;
  return 0;
}

// It waits for a slow reader instead of overrunning, so a busy machine loses no sound.
static snd_pcm_sframes_t pointer(snd_pcm_ioplug_t *io) {
  Microphone *self = io->private_data;
  snd_pcm_uframes_t due = self->ticks * self->speed * io->rate / TICKS_PER_SECOND;
  snd_pcm_uframes_t room = io->appl_ptr + io->buffer_size - 1;
  return due < room ? due : room;
}

static snd_pcm_sframes_t transfer(snd_pcm_ioplug_t *io, const snd_pcm_channel_area_t *areas,
                                  snd_pcm_uframes_t offset, snd_pcm_uframes_t frames) {
  Microphone *self = io->private_data;
  size_t size = 2 * io->channels;
  for (size_t done = 0; done < frames;) {
    done += fread((char *)areas->addr + (offset + done) * size, size, frames - done, self->samples);
    if (done < frames) rewind(self->samples);
  }
  return frames;
}

static int release(snd_pcm_ioplug_t *io) {
  Microphone *self = io->private_data;
  close(io->poll_fd);
  fclose(self->samples);
  free(self);
  return 0;
}

static const snd_pcm_ioplug_callback_t callbacks = {
    .start = start, .stop = stop, .poll_revents = poll_revents,
    .pointer = pointer, .transfer = transfer, .close = release,
};

static long number(snd_config_t *config, const char *key) {
  long value = 0;
  if (snd_config_search(config, key, &config) == 0) snd_config_get_integer(config, &value);
  return value;
}

SND_PCM_PLUGIN_DEFINE_FUNC(microphone) {
  snd_config_t *field;
  const char *path;
  if (stream != SND_PCM_STREAM_CAPTURE || snd_config_search(conf, "samples", &field) < 0 ||
      snd_config_get_string(field, &path) < 0)
    return -EINVAL;
  FILE *samples = fopen(path, "re");
  if (!samples) return -ENODEV;

  Microphone *self = calloc(1, sizeof *self);
  *self = (Microphone){.samples = samples, .speed = number(conf, "speed")};
  self->io = (snd_pcm_ioplug_t){
      .version = SND_PCM_IOPLUG_VERSION,
      .name = "Test microphone",
      .flags = SND_PCM_IOPLUG_FLAG_BOUNDARY_WA,
      .poll_fd = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | TFD_CLOEXEC),
      .poll_events = POLLIN,
      .callback = &callbacks,
      .private_data = self,
  };
  int error = snd_pcm_ioplug_create(&self->io, name, stream, mode);
  if (error < 0) return release(&self->io), error;

  const unsigned only[][2] = {
      {SND_PCM_IOPLUG_HW_ACCESS, SND_PCM_ACCESS_RW_INTERLEAVED},
      {SND_PCM_IOPLUG_HW_FORMAT, SND_PCM_FORMAT_S16_LE},
      {SND_PCM_IOPLUG_HW_RATE, number(conf, "rate")},
      {SND_PCM_IOPLUG_HW_CHANNELS, number(conf, "channels")},
      {SND_PCM_IOPLUG_HW_PERIOD_BYTES, 4096},
  };
  for (size_t each = 0; each < sizeof only / sizeof *only; each++)
    snd_pcm_ioplug_set_param_list(&self->io, only[each][0], 1, &only[each][1]);
  snd_pcm_ioplug_set_param_minmax(&self->io, SND_PCM_IOPLUG_HW_PERIODS, 2, 64);
  *pcmp = self->io.pcm;
  return 0;
}

SND_PCM_PLUGIN_SYMBOL(microphone);
