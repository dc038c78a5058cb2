display_information:
  name: COSTA
  description: A chief of staff that works from your notes. It drafts, and you send.
  background_color: '#1f2a44'
features:
  app_home:
    home_tab_enabled: true
    messages_tab_enabled: true
    messages_tab_read_only_enabled: false
  bot_user:
    display_name: COSTA
    always_online: false
  shortcuts:
  - name: Save to COSTA
    type: message
    callback_id: costa_save
    description: Keep this message in your notes
  - name: Draft a reply
    type: message
    callback_id: costa_draft
    description: Get a reply in your voice, to send yourself
  slash_commands:
  - command: /costa
    description: Briefs, meeting prep and more, answered in your DM
    usage_hint: brief | help
    should_escape: true
oauth_config:
  scopes:
    bot:
    - chat:write
    - commands
    - files:read
    - files:write
    - im:history
    - im:write
    - users:read
settings:
  event_subscriptions:
    bot_events:
    - app_home_opened
    - message.im
  interactivity:
    is_enabled: true
  org_deploy_enabled: false
  socket_mode_enabled: true
  token_rotation_enabled: false
