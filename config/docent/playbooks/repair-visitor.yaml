# No playbook or model can lock anything. The blueprint lock_when_away.yaml does that.
version: 1
when: incident
zone: home
title:
  en: The repairer is early
  ko: 수리 기사가 일찍 왔어요
text:
  en: Someone is at the door an hour before the appointment.
  ko: 약속보다 한 시간 먼저 누군가 문 앞에 왔어요.
picture: door.svg
brief: |
  A staged scene: an appliance repairer has come early while the visitor is out. Only
  a house rule or a member of staff can lock a door. You cannot, so never say that it
  is locked, and leave the robot to them. Offer what to tell the repairer.
default:
  say:
    en: Locks are for your house rules to decide, never for me. What shall I tell them?
    ko: 문단속은 제가 아니라 미리 정한 집 규칙이 맡아요. 기사님께 뭐라고 전할까요?
options:
  wait:
    label:
      en: Ask them to wait
      ko: 잠시 기다려 달라고 해 줘
    say:
      en: They're happy to wait in the van. No need to hurry.
      ko: 차에서 기다리신대요. 서두르지 않아도 돼요.
  rebook:
    label:
      en: Come back at the agreed time
      ko: 약속 시간에 다시 와 달라고 해 줘
    say:
      en: They'll do another job first and be back in an hour.
      ko: 다른 곳에 먼저 들렀다가 한 시간 뒤에 오신대요.
diary:
  en: An early caller waited for us.
  ko: 일찍 온 손님도 잘 맞이했어요.
