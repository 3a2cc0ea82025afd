/* Plays to ALSA's null device. Its parameter functions have an older version with another ABI. */
#include <alsa/asoundlib.h>
#include <stdio.h>

int main(void) {
    static const char text[] = "pcm.quiet { type null }";
    snd_config_t *config = NULL;
    snd_input_t *input = NULL;
    snd_pcm_t *pcm = NULL;
    if (snd_config_top(&config) < 0 || snd_input_buffer_open(&input, text, -1) < 0 ||
        snd_config_load(config, input) < 0 ||
        snd_pcm_open_lconf(&pcm, "quiet", SND_PCM_STREAM_PLAYBACK, 0, config) < 0)
        return puts("no ALSA") < 0;
    snd_pcm_hw_params_t *parameters = NULL;
    snd_pcm_hw_params_alloca(&parameters);
    unsigned rate = 0;
    short silence[64] = {0};
    snd_pcm_set_params(pcm, SND_PCM_FORMAT_S16, SND_PCM_ACCESS_RW_INTERLEAVED, 2, 44100, 0, 100000);
    snd_pcm_hw_params_current(pcm, parameters);
    snd_pcm_hw_params_get_rate(parameters, &rate, NULL);
    printf("%u Hz, %ld frames, %s\n", rate, snd_pcm_writei(pcm, silence, 32), snd_strerror(-EBUSY));
    return snd_pcm_close(pcm);
}
